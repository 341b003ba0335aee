#pragma once

#include <QDialog>
#include <QList>

#include <vector>

class QAction;

namespace joinlens {

struct ShortcutGroup {
    QString title;
    QList<QAction*> actions;
};

/// Lists the keys of those actions that have any.
class ShortcutsDialog : public QDialog {
    Q_OBJECT

public:
    ShortcutsDialog(const std::vector<ShortcutGroup>& groups, QWidget* parent);
};

}  // namespace joinlens
