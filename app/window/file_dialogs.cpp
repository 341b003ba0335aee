#include "app/window/file_dialogs.h"

#include "model/base/progress.h"
#include "views/widgets/look.h"

#include <QDir>
#include <QMessageBox>
#include <QSettings>

namespace joinlens {

QString lastFolder()
{
    return QSettings().value("folder", QDir::currentPath()).toString();
}

void rememberFolderOf(const QString& path)
{
    QSettings().setValue("folder", QFileInfo(path).absolutePath());
}

bool attempt(QWidget& window, const QString& title, const std::function<void()>& action)
{
    try {
        action();
        return true;
    } catch (const FileError& error) {
        QMessageBox::warning(&window, title, plainTip(error.what()));
        return false;
    }
}

}  // namespace joinlens
