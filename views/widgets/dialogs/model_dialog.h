#pragma once

#include "views/widgets/latest_task.h"

#include <QDialog>

namespace joinlens {

class SqlEditor;
class TextLine;

/// A Kylin model written as SQL, and checked as it is typed.
class ModelDialog : public QDialog {
    Q_OBJECT

public:
    ModelDialog(const std::string& sql, QWidget* parent);

    std::string sql() const;

private:
    void check();

    SqlEditor* m_editor;
    TextLine* m_status;
    QPushButton* m_accept;
    LatestTask m_task;
};

}  // namespace joinlens
