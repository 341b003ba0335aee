#include "app/window/features/teaching.h"

#include "app/window/features/lessons.h"
#include "app/window/file_dialogs.h"
#include "views/export/handout.h"
#include "views/widgets/dialogs/marks_dialog.h"

#include <QDir>
#include <QFileDialog>
#include <QLocale>
#include <QMessageBox>

namespace joinlens {

Actions TeachingFeature::teachingActions()
{
    const Actions actions{
        newAction("Save as a &handout for browsers…", {}, [this] { chooseHandout("Handout", "html"); }),
        newAction("Save as a &worksheet to print…", {}, [this] { chooseHandout("Worksheet", "pdf"); }),
        newAction("&Mark a folder of answers…", {}, [this] { chooseFolder(); }),
    };
    connect(&m_lessons, &LessonsFeature::lessonChanged, this, [this, actions] {
        const std::shared_ptr<const Lesson>& lesson = m_lessons.lesson();
        for (QAction* action : actions)
            action->setEnabled(lesson && (action != actions.back() || !lesson->exercises().empty()));
    });
    return actions;
}

void TeachingFeature::chooseHandout(const QString& title, const QString& suffix)
{
    QFileDialog dialog(&m_window, "Save the " + title.toLower(),
                       QDir(lastFolder()).filePath(qs(m_lessons.lesson()->id) + '.' + suffix),
                       title + " (*." + suffix + ')');
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    if (dialog.exec() != QDialog::Accepted)
        return;
    rememberFolderOf(dialog.selectedFiles().at(0));
    saveHandout(dialog.selectedFiles().at(0));
}

void TeachingFeature::saveHandout(const QString& path)
{
    const Paper paper = *paperNamed(QLocale().measurementSystem() == QLocale::ImperialUSSystem ? "letter" : "a4");
    say("Saving " + path + "…");
    m_saving[path].start(
        [lesson = m_lessons.lesson(), path, paper](const Progress& progress) {
            writeHandout(*lesson, path.toStdString(), paper, progress);
            return path;
        },
        [this](const QString& saved) { say("Saved " + saved); },
        [this](const std::string& why) {
            say("");
            QMessageBox::warning(&m_window, "Cannot save", plainTip(qs(why)));
        });
}

void TeachingFeature::chooseFolder()
{
    const QString folder = QFileDialog::getExistingDirectory(&m_window, "The folder with the answers", lastFolder());
    if (folder.isEmpty())
        return;
    rememberFolderOf(folder);
    markFolder(folder);
}

void TeachingFeature::markFolder(const QString& folder)
{
    auto* dialog = new MarksDialog(m_lessons.lesson(), QDir(folder).absolutePath().toStdString(), &m_window);
    connect(dialog, &MarksDialog::message, &m_selection, &Selection::message);
    dialog->show();
}

}  // namespace joinlens
