#pragma once

#include "views/widgets/help/manual_pages.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QListWidget;

namespace joinlens {

class ManualView;

/// The manual, with a list of its pages and a search through all of them.
class ManualDialog : public QDialog {
    Q_OBJECT

public:
    explicit ManualDialog(QWidget* parent);

private:
    QWidget* makeSidebar();
    int currentPage() const;
    /// At the first place that has the wanted text.
    void showPage(int page);
    void listPagesWithText();
    void findNext();

    QList<ManualPage> m_pages;
    ManualView* m_view;
    QLineEdit* m_wanted;
    QListWidget* m_contents;
    QLabel* m_notFound;
};

}  // namespace joinlens
