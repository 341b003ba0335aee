#include "app/window/features/exporting.h"

#include "model/project/lesson.h"
#include "views/widgets/dialogs/export_dialog.h"

#include <QAction>

namespace joinlens {

QAction* ExportingFeature::exportAction()
{
    return newAction("&Export the diagram…", {Qt::CTRL | Qt::Key_E}, [this] { exportDiagram(); });
}

void ExportingFeature::exportDiagram()
{
    if (!m_selection.shownQuery()) {
        say("There is no diagram to export yet.");
        return;
    }
    PictureSubject subject = m_selection.subject();
    subject.match = m_kylin.chosenMatch();
    subject.followedRecord = m_pipeline.followedRecord();
    subject.pins = m_document.pins();
    const QString title = m_document.lesson() ? qs(m_document.lesson()->title) : "";
    auto* dialog =
        new ExportDialog(std::move(subject), m_docks.currentPictureKind(), title, m_files.suggestedPath(), &m_window);
    connect(dialog, &ExportDialog::exported, &m_selection, &Selection::message);
    dialog->open();
}

}  // namespace joinlens
