#include "views/widgets/panels/statements_panel.h"

#include "model/base/text.h"
#include "views/widgets/look.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTreeWidget>

namespace joinlens {

namespace {

constexpr int statementTextRole = Qt::UserRole;

QString durationText(const SentStatement& statement)
{
    if (!statement.seconds)
        return "running…";
    const double seconds = *statement.seconds;
    const QString time =
        seconds < 1 ? QString("%1 ms").arg(qRound(seconds * 1000)) : QString("%1 s").arg(seconds, 0, 'f', 1);
    if (statement.failure.empty())
        return time;
    return (statement.failure == "cancelled" ? "stopped, " : "failed, ") + time;
}

/// With its purpose and its failure as comments, which no name in them can break out of.
QString commentedText(const SentStatement& statement)
{
    static const QRegularExpression lineBreaks("[\r\n]+");
    const auto comment = [](const std::string& text) {
        return text.empty() ? QString() : "-- " + qs(text).replace(lineBreaks, "\n-- ") + '\n';
    };
    return comment(statement.purpose) + comment(statement.failure.empty() ? "" : "Failed: " + statement.failure)
           + qs(statement.sql);
}

}  // namespace

StatementsPanel::StatementsPanel() : m_list(new QTreeWidget), m_text(new QPlainTextEdit)
{
    m_list->setAccessibleName("Statements");
    m_list->setColumnCount(3);
    m_list->setHeaderHidden(true);
    m_list->setUniformRowHeights(true);
    m_list->setRootIsDecorated(false);
    m_list->setAllColumnsShowFocus(true);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(Purpose, QHeaderView::Stretch);
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_list->addAction("Copy", QKeySequence::Copy, this, [this] { copy(false); })
        ->setShortcutContext(Qt::WidgetShortcut);
    m_list->addAction("Copy all", this, [this] { copy(true); });
    m_text->setAccessibleName("The statement's SQL");
    m_text->setReadOnly(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    m_text->setFrameShape(QFrame::NoFrame);
    m_text->setPlaceholderText("Nothing has been sent.");
    addWidget(m_list);
    addWidget(m_text);
    setHandleWidth(1);
    setChildrenCollapsible(false);
    setSizes({560, 440});
    setContentsMargins(8, 2, 2, 2);
    setFocusProxy(m_list);

    m_polling.setInterval(200);
    connect(&m_polling, &QTimer::timeout, this, &StatementsPanel::catchUp);
    connect(m_list, &QTreeWidget::currentItemChanged, this, &StatementsPanel::showCurrent);
}

void StatementsPanel::follow(std::shared_ptr<const StatementLog> log)
{
    if (log != m_log) {
        catchUp();
        m_log = std::move(log);
        m_last = m_firstUnfinished = 0;
    }
    catchUp();
}

void StatementsPanel::clear()
{
    m_log.reset();
    m_list->clear();
    m_last = m_firstUnfinished = 0;
    m_sent = 0;
    emit counted(m_sent);
}

void StatementsPanel::catchUp()
{
    constexpr int mostListed = 10'000;
    if (!m_log)
        return;
    const auto lastItem = [this] { return m_list->topLevelItem(m_list->topLevelItemCount() - 1); };
    const bool followsNewest = !m_list->currentItem() || m_list->currentItem() == lastItem();
    const int sentBefore = m_sent;
    // Some that are listed may have ended or failed since.
    for (const SentStatement& statement : m_log->from(std::exchange(m_firstUnfinished, m_log->firstUnfinished()))) {
        if (statement.number > m_last) {
            m_list->addTopLevelItem(new QTreeWidgetItem);
            m_last = statement.number;
            ++m_sent;
        }
        const int later = static_cast<int>(m_last - statement.number);
        QTreeWidgetItem* item = m_list->topLevelItem(m_list->topLevelItemCount() - 1 - later);
        item->setText(Purpose, qs(statement.purpose));
        item->setData(Purpose, statementTextRole, commentedText(statement));
        item->setToolTip(Purpose, plainTip(qs(statement.failure.empty() ? statement.purpose : statement.failure)));
        item->setText(Verb, qs(statement.sql.substr(0, statement.sql.find_first_of(" ;\n"))));
        item->setText(Time, durationText(statement));
        item->setTextAlignment(Time, Qt::AlignRight | Qt::AlignVCenter);
        if (!statement.failure.empty())
            item->setFont(Time, theme::shown(theme::TextStyle::Bold));
    }
    while (m_list->topLevelItemCount() > mostListed)
        delete m_list->topLevelItem(0);
    if (m_sent > sentBefore && followsNewest)
        m_list->setCurrentItem(lastItem());
    m_list->setColumnWidth(Verb, m_list->fontMetrics().horizontalAdvance("SAVEPOINT") + 12);
    m_list->setColumnWidth(Time, m_list->fontMetrics().horizontalAdvance("stopped, 88.8 s") + 12);
    showCurrent();
    emit counted(m_sent);
}

void StatementsPanel::showCurrent()
{
    const QTreeWidgetItem* item = m_list->currentItem();
    const QString text = item ? item->data(Purpose, statementTextRole).toString() : QString();
    m_text->setFont(theme::shown(theme::TextStyle::SmallMono));
    if (m_text->property("shown") != text) {
        m_text->setProperty("shown", text);
        m_text->setPlainText(text);
    }
}

void StatementsPanel::copy(bool all) const
{
    QString text;
    for (QTreeWidgetItemIterator item(m_list); *item; ++item) {
        if (all || *item == m_list->currentItem())
            text += (text.isEmpty() ? "" : "\n") + (*item)->data(Purpose, statementTextRole).toString() + ";\n";
    }
    QApplication::clipboard()->setText(text);
}

void StatementsPanel::showEvent(QShowEvent* event)
{
    QSplitter::showEvent(event);
    catchUp();
    m_list->scrollToItem(m_list->currentItem());
    m_polling.start();
}

void StatementsPanel::hideEvent(QHideEvent* event)
{
    QSplitter::hideEvent(event);
    m_polling.stop();
}

}  // namespace joinlens
