#pragma once

#include "app/window/features/files.h"
#include "app/window/features/kylin.h"
#include "app/window/features/pipeline.h"

#include <QAction>

namespace joinlens {

/// Exports the picture that is in front.
class ExportingFeature : public Feature {
public:
    ExportingFeature(const Workbench& bench, const FilesFeature& files, const KylinFeature& kylin,
                     const PipelineFeature& pipeline)
        : Feature(bench), m_files(files), m_kylin(kylin), m_pipeline(pipeline)
    {
    }

    QAction* exportAction();
    void exportDiagram();

private:
    const FilesFeature& m_files;
    const KylinFeature& m_kylin;
    const PipelineFeature& m_pipeline;
};

}  // namespace joinlens
