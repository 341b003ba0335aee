#pragma once

#include "app/window/features/files.h"
#include "app/window/features/kylin.h"
#include "app/window/features/pipeline.h"
#include "views/widgets/latest_task.h"

#include <QAction>

class QProgressDialog;

namespace joinlens {

/// Exports the picture that is in front, and a finding as a script.
class ExportingFeature : public Feature {
public:
    ExportingFeature(const Workbench& bench, const FilesFeature& files, const KylinFeature& kylin,
                     const PipelineFeature& pipeline);

    QAction* exportAction();
    void exportDiagram();

private:
    void copyAsScript(const SharedReport& report, const QueryReport* query, int finding);
    void endSearch();

    const FilesFeature& m_files;
    const KylinFeature& m_kylin;
    const PipelineFeature& m_pipeline;
    /// When the document's choices were made. Their picture is offered until another tab is brought to the front.
    const PictureKind* m_lastInFront = pictureKinds().front();
    LatestTask m_search;
    QProgressDialog* m_waiting = nullptr;
};

}  // namespace joinlens
