#include "views/widgets/panels/joins_panel.h"

#include "model/base/text.h"
#include "views/widgets/look.h"

#include <QHeaderView>

#include <algorithm>

namespace joinlens {

namespace {

constexpr int joinRole = Qt::UserRole;

void setFigure(QTreeWidgetItem& item, int column, const std::string& text, bool flagged)
{
    item.setText(column, qs(text));
    item.setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    item.setFont(column, theme::shown(flagged ? theme::TextStyle::Bold : theme::TextStyle::Body));
    item.setForeground(column, theme::shown(flagged ? theme::colorsOf(Tone::Warning).text : theme::muted));
}

}  // namespace

JoinsPanel::JoinsPanel()
{
    setHeaderLabels({"in text order", "lost", "repeated", "finding"});
    setUniformRowHeights(true);
    setIndentation(12);
    setAllColumnsShowFocus(true);
    header()->setStretchLastSection(false);
    header()->setSectionsClickable(true);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(Title, QHeaderView::Stretch);
    for (const int column : {Lost, Repeated, Findings})
        headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    connect(header(), &QHeaderView::sectionClicked, this, [this](int column) {
        m_order = column;
        fill();
    });
    const auto choose = [this](const QTreeWidgetItem* item) {
        if (const QVariant join = item ? item->data(Title, joinRole) : QVariant(); join.isValid())
            emit joinChosen(static_cast<JoinId>(join.toInt()));
    };
    connect(this, &QTreeWidget::currentItemChanged, this, choose);
    connect(this, &QTreeWidget::itemClicked, this, choose);
}

void JoinsPanel::setJoins(std::vector<JoinListEntry> joins, std::vector<JoinId> uncounted)
{
    m_uncounted = std::move(uncounted);
    m_joins = std::move(joins);
    fill();
}

void JoinsPanel::select(std::optional<JoinId> join)
{
    const QSignalBlocker quiet(this);
    m_selected = join;
    for (QTreeWidgetItemIterator item(this); join && *item; ++item) {
        if ((*item)->data(Title, joinRole) == QVariant(static_cast<int>(*join)))
            setCurrentItem(*item);
    }
}

void JoinsPanel::addRow(QTreeWidgetItem* parent, const JoinListEntry& entry)
{
    auto* item = new QTreeWidgetItem(parent, {qs(m_order == Title ? entry.title : entry.owner + ": " + entry.title)});
    item->setData(Title, joinRole, static_cast<int>(entry.join));
    item->setToolTip(Title, plainTip(item->text(Title)));
    setFigure(*item, Lost, entry.lost.count > 0 ? withThousands(entry.lost.count) : "", entry.lost.flagged);
    setFigure(*item, Repeated, entry.mostCopies.count > 1 ? "×" + withThousands(entry.mostCopies.count) : "",
              entry.mostCopies.flagged);
    if (contains(m_uncounted, entry.join)) {
        for (const int column : {Lost, Repeated}) {
            setFigure(*item, column, "?", false);
            item->setToolTip(column, "Not counted");
        }
    }
    std::vector<std::string> numbers;
    for (const int number : entry.findings)
        numbers.push_back("#" + std::to_string(number));
    setFigure(*item, Findings, joined(numbers, " "), true);
}

void JoinsPanel::fill()
{
    const QSignalBlocker quiet(this);
    std::vector<JoinListEntry> ordered = m_joins;
    std::ranges::stable_sort(ordered, std::greater(), [this](const JoinListEntry& entry) -> Count {
        if (m_order == Findings)
            return entry.findings.empty() ? 0 : INT_MAX - entry.findings.front();
        if (m_order == Title)
            return 0;
        return m_order == Lost ? entry.lost.count : entry.mostCopies.count;
    });
    clear();
    headerItem()->setText(Title, m_order == Title ? "in text order" : "by " + headerItem()->text(m_order));
    QTreeWidgetItem* parent = invisibleRootItem();
    for (const JoinListEntry& entry : ordered) {
        if (m_order == Title && parent->text(Title) != qs(entry.owner)) {
            parent = new QTreeWidgetItem(this, {qs(entry.owner)});
            parent->setFont(Title, theme::shown(theme::TextStyle::SmallBold));
            parent->setForeground(Title, theme::shown(theme::muted));
            parent->setFlags(Qt::ItemIsEnabled);
        }
        addRow(parent, entry);
    }
    expandAll();
    select(m_selected);
}

}  // namespace joinlens
