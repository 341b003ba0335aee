#pragma once

#include <QString>

#include <functional>

class QWidget;

namespace joinlens {

/// Where the last file dialog ended.
QString lastFolder();
void rememberFolderOf(const QString& path);

/// False if the action throws `FileError`, which is then shown under the title.
bool attempt(QWidget& window, const QString& title, const std::function<void()>& action);

}  // namespace joinlens
