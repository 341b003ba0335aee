#include "model/compare/small_database.h"

#include "model/base/text.h"

#include <numeric>

namespace joinlens {

namespace {

bool isSameKey(const TableColumn& column, const Value& a, const Value& b)
{
    const Collation collation = column.collation == Collation::Unknown ? Collation::NoCase : column.collation;
    const Coercion coercion = coercionFor(column.type, column.type, collation, Comparing::Equality);
    return compareValues(comparable(a.view(), column.type, coercion).view(),
                         comparable(b.view(), column.type, coercion).view())
           == 0;
}

// Values at which queries that look alike tend to part.
Value unusualValue(const SqlType& type, unsigned choice)
{
    constexpr std::array<std::string_view, 4> texts{"", "A", "", "a "};
    constexpr std::array<std::string_view, 4> fractions{"0", "-1", "0.5", "1.25"};
    std::optional<Value> value;
    if (isString(type) || type == TypeKind::Decimal || type == TypeKind::Float)
        value = convertTo(type, ValueView::ofText((isString(type) ? texts : fractions).at(choice % 4)));
    else if (type == TypeKind::Timestamp && choice % 4 >= 2)
        value = convertTo(type, ValueView::ofText("2024-01-01 12:00:00"));
    return value.value_or(ordinaryValue(type, -static_cast<int>(choice % 2)));
}

bool clashes(const Table& table, const Row& a, const Row& b)
{
    return std::ranges::any_of(table.keys(), [&](const std::vector<int>& key) {
        return std::ranges::all_of(key, [&](int column) {
            return !a[column].isNull() && isSameKey(table.columns[column], a[column], b[column]);
        });
    });
}

// All of them, if the CHECK cannot be run.
std::vector<std::size_t> rowsThatFail(Interpreter& interpreter, const BoundQuery& violations, const SmallTable& table)
{
    try {
        return interpreter.rowsPassing(violations, table.rows);
    } catch (const SqlError&) {
        std::vector<std::size_t> all(table.rows.size());
        std::iota(all.begin(), all.end(), 0);
        return all;
    }
}

}  // namespace

/// How one trial draws its values. Varying this between trials finds more than any one mix does.
struct SmallDatabase::Style {
    const ColumnHints& hints;
    std::mt19937& random;
    unsigned nullPercent;
    unsigned passingPercent;
    unsigned keyCount;

    // The standard's distributions differ between libraries, and the same input should give the same rows.
    unsigned below(std::size_t bound) const { return random() % bound; }
    bool chance(unsigned percent) const { return below(100) < percent; }
};

std::optional<std::size_t> SmallDatabase::indexOf(const Table& table) const
{
    for (std::size_t i = 0; i < m_tables.size(); ++i) {
        const Table& own = m_tables[i].definition();
        if (equalsIgnoringCase(own.name, table.name) && equalsIgnoringCase(own.database, table.database))
            return i;
    }
    return std::nullopt;
}

void SmallDatabase::addTable(const Catalog& catalog, TableId id)
{
    if (indexOf(catalog[id]))
        return;
    m_tables.push_back({&catalog, id});
    for (const ForeignKey& key : catalog[id].foreignKeys) {
        if (const auto parent = catalog.target(key))
            addTable(catalog, parent->first);
    }
    // In the order of their declarations, so that the INSERTs fill a parent before its children.
    std::ranges::stable_sort(m_tables, {}, &SmallTable::id);
}

std::size_t SmallDatabase::size() const
{
    std::size_t rows = 0;
    for (const SmallTable& table : m_tables)
        rows += table.rows.size();
    return rows;
}

RowsOfTable SmallDatabase::reader(const Catalog& catalog) const
{
    return [this, &catalog](const Relation& relation) -> const std::vector<Row>& {
        return m_tables[indexOf(catalog[relation.table]).value()].rows;
    };
}

Row SmallDatabase::randomRow(const Table& table, Style& style) const
{
    Row row;
    const std::vector<std::vector<int>> keys = table.keys();
    for (int i = 0; i < std::ssize(table.columns); ++i) {
        const TableColumn& column = table.columns[i];
        const ColumnHint* hint = style.hints.find(table, i);
        const bool inKey = std::ranges::any_of(keys, [i](const std::vector<int>& key) { return contains(key, i); });
        if (column.pseudo)
            row.push_back(Value::ofInteger(hint ? style.below(2) * 1'000'000'000 : 0));
        else if (!column.notNull && (!hint || style.chance(style.nullPercent)))
            row.emplace_back();
        else if (!hint)
            row.push_back(ordinaryValue(column.type, inKey ? 1 + static_cast<int>(style.below(9)) : 1));
        else if (hint->passing && style.chance(style.passingPercent))
            row.push_back(*hint->passing);
        else if (!hint->candidates.empty() && style.chance(hint->joined ? 40 : 75))
            row.push_back(hint->candidates[style.below(hint->candidates.size())]);
        else if (style.chance(10))
            row.push_back(unusualValue(column.type, style.below(4)));
        else
            row.push_back(
                ordinaryValue(column.type, 1 + static_cast<int>(style.below(hint->joined ? style.keyCount : 3))));
    }
    return row;
}

bool SmallDatabase::hasParent(const SmallTable& table, const ForeignKey& key, const Row& row) const
{
    const auto target = table.catalog->target(key);
    if (!target || std::ranges::any_of(key.columns, [&row](int column) { return row[column].isNull(); }))
        return true;
    const SmallTable& parent = m_tables.at(indexOf((*table.catalog)[target->first]).value_or(SIZE_MAX));
    return std::ranges::any_of(parent.rows, [&](const Row& candidate) {
        return std::ranges::equal(key.columns, target->second, [&](int own, int theirs) {
            return compareValues(row[own].view(), candidate[theirs].view()) == 0;
        });
    });
}

// Adds the row and, where its foreign keys point at nothing, its parents.
bool SmallDatabase::insert(std::size_t index, Row row, Style& style, int depth)
{
    constexpr int longestChain = 8;
    SmallTable& table = m_tables[index];
    if (depth > longestChain
        || std::ranges::any_of(table.rows, [&](const Row& other) { return clashes(table.definition(), row, other); }))
        return false;
    table.rows.push_back(row);
    for (const ForeignKey& key : table.definition().foreignKeys) {
        const auto target = table.catalog->target(key);
        if (!target || hasParent(table, key, row))
            continue;
        const Table& parent = (*table.catalog)[target->first];
        Row parentRow = randomRow(parent, style);
        for (std::size_t i = 0; i < key.columns.size(); ++i)
            parentRow[target->second[i]] = convertTo(parent.columns[target->second[i]].type, row[key.columns[i]].view())
                                               .value_or(parentRow[target->second[i]]);
        insert(indexOf(parent).value_or(0), std::move(parentRow), style, depth + 1);
    }
    return true;
}

void SmallDatabase::fill(const ColumnHints& hints, std::mt19937& random, int mostRows)
{
    constexpr std::array<unsigned, 4> nullPercents = {0, 0, 10, 35};
    constexpr std::array<unsigned, 4> passingPercents = {0, 50, 85, 97};
    Style style{hints, random, nullPercents.at(random() % 4), passingPercents.at(random() % 4),
                1 + static_cast<unsigned>(random() % 3)};
    const auto emptyPercent = static_cast<unsigned>(60 / std::max<std::size_t>(m_tables.size(), 2));
    for (SmallTable& table : m_tables)
        table.rows.clear();
    for (std::size_t i = 0; i < m_tables.size(); ++i) {
        if (style.chance(emptyPercent))
            continue;
        for (unsigned count = 1 + style.below(mostRows); count > 0; --count) {
            const Table& table = m_tables[i].definition();
            Row row = randomRow(table, style);
            if (insert(i, row, style, 0) || table.keys().empty())
                continue;
            // The same row under a new key, so that keyed tables can fan out too.
            const int column = table.keys().front().back();
            row[column] = ordinaryValue(table.columns[column].type, static_cast<int>(m_tables[i].rows.size()) + 3);
            insert(i, std::move(row), style, 0);
        }
    }
}

void SmallDatabase::fillMatching(const ColumnHints& hints)
{
    for (SmallTable& table : m_tables) {
        const Table& definition = table.definition();
        Row row(definition.columns.size());
        for (int i = 0; i < std::ssize(row); ++i) {
            const ColumnHint* hint = hints.find(definition, i);
            if (hint || definition.columns[i].notNull || definition.columns[i].pseudo)
                row[i] = hint && hint->passing ? *hint->passing : ordinaryValue(definition.columns[i].type, 1);
        }
        table.rows = {std::move(row)};
    }
}

void SmallDatabase::dropRowsThatFailChecks(Interpreter& interpreter)
{
    for (SmallTable& table : m_tables) {
        for (const std::shared_ptr<const BoundQuery>& violations : table.definition().checkViolations) {
            const std::vector<std::size_t> failing = rowsThatFail(interpreter, *violations, table);
            for (auto row = failing.rbegin(); row != failing.rend(); ++row)
                table.rows.erase(table.rows.begin() + static_cast<std::ptrdiff_t>(*row));
        }
    }
}

SmallDatabase SmallDatabase::keeping(const std::vector<bool>& kept) const
{
    SmallDatabase smaller = *this;
    std::size_t number = 0;
    for (std::size_t i = 0; i < m_tables.size(); ++i) {
        smaller.m_tables[i].rows.clear();
        for (const Row& row : m_tables[i].rows) {
            if (kept[number++])
                smaller.m_tables[i].rows.push_back(row);
        }
    }
    return smaller;
}

SmallDatabase SmallDatabase::reversed() const
{
    SmallDatabase other = *this;
    for (SmallTable& table : other.m_tables)
        std::reverse(table.rows.begin(), table.rows.end());
    return other;
}

bool SmallDatabase::respectsForeignKeys() const
{
    for (const SmallTable& table : m_tables) {
        for (const ForeignKey& key : table.definition().foreignKeys) {
            if (!std::ranges::all_of(table.rows, [&](const Row& row) { return hasParent(table, key, row); }))
                return false;
        }
    }
    return true;
}

}  // namespace joinlens
