#pragma once

#include <QWidget>

class QLabel;
class QLineEdit;

namespace joinlens {

class SqlEditor;

/// Find and replace for an editor. Letter case does not count, as in SQL.
class FindBar : public QWidget {
    Q_OBJECT

public:
    explicit FindBar(SqlEditor& editor);

    void open();
    void findNext(bool forward = true);
    void replace();
    void replaceAll();

private:
    void search(bool forward, bool fromSelectionStart);

    SqlEditor& m_editor;
    QLineEdit* m_wanted;
    QLineEdit* m_replacement;
    QLabel* m_outcome;
};

}  // namespace joinlens
