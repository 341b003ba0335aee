#include "views/widgets/help/manual_dialog.h"

#include "views/widgets/help/manual_view.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QScreen>
#include <QToolButton>

#include <algorithm>

namespace joinlens {

namespace {

QToolButton* historyButton(const QString& text, QKeySequence::StandardKey keys)
{
    auto* button = new QToolButton;
    button->setText(text);
    button->setShortcut(keys);
    button->setToolTip(button->shortcut().toString(QKeySequence::NativeText));
    button->setEnabled(false);
    return button;
}

}  // namespace

ManualDialog::ManualDialog(QWidget* parent)
    : QDialog(parent), m_pages(manualPages()), m_view(new ManualView), m_wanted(new QLineEdit),
      m_contents(new QListWidget), m_notFound(new QLabel("No page has that."))
{
    setWindowTitle("JoinLens manual");
    setWindowFlag(Qt::WindowMaximizeButtonHint);
    resize((screen()->availableSize() - QSize(24, 64)).boundedTo({1120, 900}));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(makeSidebar());
    layout->addWidget(m_view, 1);

    connect(m_view, &QTextBrowser::sourceChanged, this, [this] {
        const QSignalBlocker quiet(m_contents);
        m_contents->setCurrentRow(currentPage());
    });
    connect(m_contents, &QListWidget::currentRowChanged, this, &ManualDialog::showPage);
    connect(m_wanted, &QLineEdit::textChanged, this, &ManualDialog::listPagesWithText);
    connect(m_wanted, &QLineEdit::returnPressed, this, &ManualDialog::findNext);
    addAction("Find", QKeySequence::Find, this, [this] {
        m_wanted->setFocus();
        m_wanted->selectAll();
    });
    addAction("Find next", Qt::Key_F3, this, &ManualDialog::findNext);
    showPage(0);
    m_view->setFocus();
}

QWidget* ManualDialog::makeSidebar()
{
    QToolButton* back = historyButton("‹ Back", QKeySequence::Back);
    QToolButton* forward = historyButton("Forward ›", QKeySequence::Forward);
    connect(back, &QToolButton::clicked, m_view, &QTextBrowser::backward);
    connect(forward, &QToolButton::clicked, m_view, &QTextBrowser::forward);
    connect(m_view, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
    connect(m_view, &QTextBrowser::forwardAvailable, forward, &QWidget::setEnabled);
    auto* history = new QHBoxLayout;
    history->addWidget(back);
    history->addWidget(forward);
    history->addStretch();

    m_wanted->setPlaceholderText("Find in the manual");
    m_wanted->setAccessibleName(m_wanted->placeholderText());
    m_wanted->setToolTip("Enter goes to the next place");
    m_wanted->setClearButtonEnabled(true);
    m_notFound->setObjectName("placeholder");
    m_notFound->hide();
    m_contents->setAccessibleName("Pages");
    m_contents->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (const ManualPage& page : std::as_const(m_pages)) {
        auto* item = new QListWidgetItem(page.title, m_contents);
        item->setSizeHint({0, fontMetrics().height() + 7});
    }

    auto* sidebar = new QWidget;
    sidebar->setObjectName("sidebar");
    sidebar->setFixedWidth(230);
    auto* column = new QVBoxLayout(sidebar);
    column->addLayout(history);
    column->addWidget(m_wanted);
    column->addWidget(m_notFound);
    column->addWidget(m_contents, 1);
    return sidebar;
}

int ManualDialog::currentPage() const
{
    return static_cast<int>(std::ranges::find(m_pages, m_view->page(), &ManualPage::address) - m_pages.begin());
}

void ManualDialog::showPage(int page)
{
    if (page < 0)
        return;
    m_view->setSource(m_pages.at(page).address);
    m_view->moveCursor(QTextCursor::Start);
    m_view->findAndCentre(m_wanted->text());
}

void ManualDialog::listPagesWithText()
{
    bool isFound = false;
    for (int page = 0; page < m_pages.size(); ++page) {
        const bool hasIt = m_pages.at(page).text.contains(m_wanted->text(), Qt::CaseInsensitive);
        m_contents->setRowHidden(page, !hasIt);
        isFound = isFound || hasIt;
    }
    m_notFound->setVisible(!isFound);
    // The place that has been found stays for as long as it fits what is typed.
    QTextCursor cursor = m_view->textCursor();
    cursor.setPosition(cursor.selectionStart());
    m_view->setTextCursor(cursor);
    findNext();
}

// From the end of a page it goes on to the next that has the text, and from the last to the first.
void ManualDialog::findNext()
{
    if (m_wanted->text().isEmpty() || m_view->findAndCentre(m_wanted->text()))
        return;
    for (int distance = 1; distance <= m_contents->count(); ++distance) {
        const int page = (currentPage() + distance) % m_contents->count();
        if (!m_contents->isRowHidden(page)) {
            showPage(page);
            return;
        }
    }
}

}  // namespace joinlens
