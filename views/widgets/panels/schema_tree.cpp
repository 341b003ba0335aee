#include "views/widgets/panels/schema_tree.h"

#include "model/base/text.h"
#include "model/project/server_words.h"
#include "views/widgets/look.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QTreeWidget>

#include <algorithm>

namespace joinlens {

namespace {

constexpr int tableIndexRole = Qt::UserRole;
constexpr int showsRowsRole = Qt::UserRole + 1;

/// "integer · key", "text · → customers"
std::string factsOf(const Table& table, int column)
{
    const TableColumn& declared = table.columns[column];
    std::vector<std::string> facts{declared.declaredType.empty() ? typeName(declared.type) : declared.declaredType};
    if (contains(table.primaryKey, column))
        facts.emplace_back(table.primaryKey.size() == 1 ? "key" : "part of the key");
    else if (contains(table.uniqueKeys, std::vector{column}))
        facts.emplace_back("unique");
    else if (std::ranges::any_of(table.uniqueKeys, [column](const auto& key) { return contains(key, column); }))
        facts.emplace_back("part of a unique key");
    for (const ForeignKey& key : table.foreignKeys) {
        if (contains(key.columns, column))
            facts.push_back("→ " + key.parent);
    }
    return joined(facts, " · ");
}

QTreeWidgetItem* addRemark(QTreeWidgetItem* parent, const QString& text, QColor color = theme::muted)
{
    auto* item = new QTreeWidgetItem(parent, {text});
    item->setForeground(0, theme::shown(color));
    item->setFirstColumnSpanned(true);
    return item;
}

}  // namespace

const SourceReport* sourceOf(const Report& report, const ListedTable& table)
{
    const auto found = std::ranges::find_if(report.sources, [&](const SourceReport& source) {
        const Table& described = report.script->catalog[source.table];
        // Its qualifier is as the script has it.
        const bool isInSchema = described.database.empty() ? table.isFoundUnqualified
                                                           : equalsIgnoringCase(described.database, table.schema);
        return source.origin == SourceOrigin::Server && described.name == table.name && isInSchema;
    });
    return found == report.sources.end() ? nullptr : &*found;
}

SchemaTree::SchemaTree() : m_search(new QLineEdit), m_tree(new QTreeWidget)
{
    m_search->setAccessibleName("Find a table of the connection");
    m_search->setClearButtonEnabled(true);
    m_tree->setAccessibleName("The connection's tables");
    m_tree->setColumnCount(2);
    m_tree->setHeaderHidden(true);
    m_tree->setUniformRowHeights(true);
    m_tree->setAllColumnsShowFocus(true);
    m_tree->setIndentation(14);
    m_tree->setExpandsOnDoubleClick(false);
    m_tree->header()->setSectionResizeMode(QHeaderView::Stretch);
    m_tree->setContextMenuPolicy(Qt::CustomContextMenu);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addWidget(m_search);
    column->addWidget(m_tree, 1);
    m_tree->setMinimumHeight(90);
    m_tree->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    hide();

    connect(m_search, &QLineEdit::textChanged, this, &SchemaTree::fill);
    connect(m_tree, &QTreeWidget::itemExpanded, this, [this](QTreeWidgetItem* item) { setUnfolded(*item, true); });
    connect(m_tree, &QTreeWidget::itemCollapsed, this, [this](QTreeWidgetItem* item) { setUnfolded(*item, false); });
    connect(m_tree, &QTreeWidget::itemClicked, this, &SchemaTree::activate);
    m_tree->addAction("Open", Qt::Key_Return, this, [this] { activate(m_tree->currentItem()); })
        ->setShortcutContext(Qt::WidgetShortcut);
    connect(m_tree, &QWidget::customContextMenuRequested, this, &SchemaTree::showMenu);
}

void SchemaTree::setReport(SharedReport report)
{
    m_report = std::move(report);
    const std::optional<ServerReport>& server = m_report->server;
    const bool hasTables = server && !isOfDataFiles(server->address);
    const std::optional<Address> address = hasTables ? std::optional(server->address) : std::nullopt;
    setVisible(hasTables);
    const auto before = m_tables;
    if (std::exchange(m_address, address) != address) {
        m_tables.reset();
        m_unfolded.clear();
        m_compared.clear();
    }
    if (hasTables && server->tables && (!m_tables || (m_tables != server->tables && *m_tables != *server->tables)))
        m_tables = server->tables;
    if (!m_tables || m_tables != before)
        fill();
    else
        describeAll();
}

std::vector<ListedTable> SchemaTree::wantedTables() const
{
    std::vector<ListedTable> tables = m_unfolded;
    for (const ListedTable& table : m_compared)
        appendOnce(tables, table);
    return tables;
}

void SchemaTree::fill()
{
    const QSignalBlocker quiet(m_tree);
    m_items.clear();
    m_described.clear();
    m_tree->clear();
    m_search->setVisible(m_tables && !m_tables->empty());
    if (!m_tables || m_tables->empty()) {
        addRemark(m_tree->invisibleRootItem(), m_tables ? "This account sees no tables." : "Not connected.");
        return;
    }
    m_search->setPlaceholderText(qs("Find among " + counted(m_tables->size(), "table") + " of " + titleOf(*m_address)));

    const QString wanted = m_search->text().trimmed();
    std::map<std::string, QList<QTreeWidgetItem*>> bySchema;
    for (std::size_t i = 0; i < m_tables->size(); ++i) {
        const ListedTable& table = (*m_tables)[i];
        if (!qs(table.schema + '.' + table.name).contains(wanted, Qt::CaseInsensitive))
            continue;
        auto* item = m_items[table.name].emplace_back(new QTreeWidgetItem({qs(table.name)}));
        item->setData(Name, tableIndexRole, static_cast<int>(i));
        item->setChildIndicatorPolicy(QTreeWidgetItem::ShowIndicator);
        bySchema[table.schema] << item;
    }
    if (bySchema.empty())
        addRemark(m_tree->invisibleRootItem(), "No table has that in its name.");
    for (const auto& [schema, items] : bySchema) {
        // The schema whose tables need no qualifier comes first, and is open.
        const bool isDefault = tableOf(items.front())->isFoundUnqualified;
        auto* parent = new QTreeWidgetItem({qs(schema), qs(counted(items.size(), "table"))});
        parent->setFont(Name, theme::shown(theme::TextStyle::SmallBold));
        parent->setForeground(Name, theme::shown(theme::muted));
        parent->setForeground(Facts, theme::shown(theme::muted));
        parent->setTextAlignment(Facts, Qt::AlignRight | Qt::AlignVCenter);
        parent->addChildren(items);
        m_tree->insertTopLevelItem(isDefault ? 0 : m_tree->topLevelItemCount(), parent);
        parent->setExpanded(isDefault || bySchema.size() == 1 || !wanted.isEmpty());
    }
    for (const ListedTable& table : m_unfolded) {
        for (QTreeWidgetItem* item : m_items[table.name])
            item->setExpanded(contains(m_unfolded, *tableOf(item)));
    }
    describeAll();
}

const ListedTable* SchemaTree::tableOf(const QTreeWidgetItem* item) const
{
    const QVariant index = item ? item->data(Name, tableIndexRole) : QVariant();
    return index.isValid() ? &m_tables->at(index.toInt()) : nullptr;
}

// Only a few of the tables are ever looked up, so only those are visited.
void SchemaTree::describeAll()
{
    std::vector<QTreeWidgetItem*> items = std::exchange(m_described, {});
    const auto add = [&](const std::string& name) {
        for (QTreeWidgetItem* item : m_items[name])
            appendOnce(items, item);
    };
    for (const SourceReport& source : m_report->sources)
        add(m_report->script->catalog[source.table].name);
    for (const ListedTable& table : m_unfolded)
        add(table.name);
    for (QTreeWidgetItem* item : items)
        describe(*item);
}

void SchemaTree::describe(QTreeWidgetItem& item)
{
    const SourceReport* source = sourceOf(*m_report, *tableOf(&item));
    const bool isInUse = source && m_report->tablesInUse().contains(source->table);
    if (source)
        appendOnce(m_described, &item);
    item.setFont(Name, theme::shown(isInUse ? theme::TextStyle::Bold : theme::TextStyle::Body));
    item.setText(Facts, source && source->size ? qs(counted(*source->size, "row")) : "");
    item.setForeground(Facts, theme::shown(theme::muted));
    item.setTextAlignment(Facts, Qt::AlignRight | Qt::AlignVCenter);
    if (!item.isExpanded())
        return;
    if (!source) {
        qDeleteAll(item.takeChildren());
        addRemark(&item, "Its columns could not be looked up.");
        return;
    }
    // The items are kept, so that the list does not jump while one types.
    const Table& table = m_report->script->catalog[source->table];
    if (item.childCount() != std::ssize(table.columns) + 1) {
        qDeleteAll(item.takeChildren());
        addRemark(&item, "Show rows", theme::accent)->setData(Name, showsRowsRole, true);
        while (item.childCount() <= std::ssize(table.columns))
            item.addChild(new QTreeWidgetItem);
    }
    for (int i = 0; i < std::ssize(table.columns); ++i) {
        QTreeWidgetItem& column = *item.child(i + 1);
        column.setText(Name, qs(table.columns[i].name));
        column.setText(Facts, qs(factsOf(table, i)));
        column.setForeground(Facts, theme::shown(theme::muted));
        column.setTextAlignment(Facts, Qt::AlignRight | Qt::AlignVCenter);
        column.setToolTip(Facts, plainTip(column.text(Facts) + (table.columns[i].notNull ? " · not null" : "")));
    }
}

void SchemaTree::setUnfolded(QTreeWidgetItem& item, bool unfolded)
{
    const ListedTable* table = tableOf(&item);
    if (!table)
        return;
    if (!unfolded) {
        std::erase(m_unfolded, *table);
        return;
    }
    appendOnce(m_unfolded, *table);
    if (sourceOf(*m_report, *table)) {
        describe(item);
        return;
    }
    qDeleteAll(item.takeChildren());
    addRemark(&item, "Looking up its columns…");
    emit lookupNeeded();
}

void SchemaTree::activate(QTreeWidgetItem* item)
{
    if (!item)
        return;
    if (item->data(Name, showsRowsRole).toBool())
        emit rowsRequested(ListedTable(*tableOf(item->parent())));
    else
        item->setExpanded(!item->isExpanded());
}

void SchemaTree::showMenu(QPoint position)
{
    const ListedTable* chosen = tableOf(m_tree->itemAt(position));
    if (!chosen)
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction("Show &rows", this, [this, table = *chosen] { emit rowsRequested(table); });
    QMenu* partners = menu->addMenu("How does it &join…");
    for (const QTreeWidgetItem* item : m_described) {
        if (const ListedTable* other = tableOf(item); other != chosen)
            partners->addAction(qs(other->name).replace('&', "&&"), this, [this, first = *chosen, second = *other] {
                m_compared = {first, second};
                emit suggestionsRequested(first.name, second.name);
            });
    }
    if (partners->isEmpty())
        partners->addAction("Unfold the other table first")->setEnabled(false);
    menu->popup(m_tree->viewport()->mapToGlobal(position));
}

}  // namespace joinlens
