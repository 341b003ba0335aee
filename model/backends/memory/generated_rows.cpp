#include "model/backends/memory/generated_rows.h"

#include "model/base/text.h"
#include "model/query/join_keys.h"
#include "model/query/walk.h"

#include <set>

namespace joinlens {

namespace {

enum class Purpose { Match, FailsFilter, Miss, Repeat, NullKey };

class TableGenerator {
public:
    TableGenerator(const Table& table, const ColumnHints& hints, int& nextLoneKey)
        : m_table(table), m_hints(hints), m_nextLoneKey(nextLoneKey)
    {
    }

    std::vector<Row> rows(bool repeatKey)
    {
        add(Purpose::Match, 1);
        if (repeatKey)
            add(Purpose::Repeat, 1);
        add(Purpose::FailsFilter, 2);
        add(Purpose::Miss, 0);
        add(Purpose::NullKey, 0);
        return m_rows;
    }

private:
    bool isJoined(int column) const
    {
        const ColumnHint* hint = m_hints.find(m_table, column);
        return hint && hint->joined;
    }

    // An inferred `id` is taken for a key, as a reader would take it.
    bool isUnique(int column) const
    {
        const bool guessed = m_table.origin == TableOrigin::Inferred && !m_table.appendOnly
                             && equalsIgnoringCase(m_table.columns[column].name, "id");
        return guessed || contains(m_table.keys(), std::vector{column});
    }

    bool mayBeNull(int column) const { return !m_table.columns[column].notNull && !isUnique(column); }

    Value keyValue(int column, Purpose purpose, int key)
    {
        const SqlType& type = m_table.columns[column].type;
        const std::optional<Value>& passing = m_hints.find(m_table, column)->passing;
        if (purpose == Purpose::NullKey && mayBeNull(column))
            return {};
        if (key == 1 && passing && !(purpose == Purpose::Repeat && isUnique(column)))
            return *passing;
        const bool lone = key == 0 || (purpose == Purpose::Repeat && isUnique(column));
        const Value value = ordinaryValue(type, lone ? m_nextLoneKey++ : key);
        return value == passing ? ordinaryValue(type, lone ? m_nextLoneKey++ : 1) : value;
    }

    Value otherValue(int column, Purpose purpose) const
    {
        const TableColumn& definition = m_table.columns[column];
        const int n = static_cast<int>(m_rows.size()) + 1;
        if (definition.pseudo || isStructured(definition.type))
            return definition.pseudo ? Value::ofInteger(0) : Value();
        const ColumnHint* hint = m_hints.find(m_table, column);
        const std::optional<Value> wanted =
            !hint ? std::nullopt : (purpose == Purpose::FailsFilter ? hint->failing : hint->passing);
        const auto used = [&](const Row& row) { return row[column] == wanted; };
        if (wanted && !(isUnique(column) && std::ranges::any_of(m_rows, used)))
            return *wanted;
        const std::string label = asciiLower(definition.name) + " " + std::to_string(n);
        if (const auto text =
                isString(definition.type) ? convertTo(definition.type, ValueView::ofText(label)) : std::nullopt)
            return *text;
        const bool amount =
            isNumeric(definition.type) && !isUnique(column) && !asciiLower(definition.name).ends_with("id");
        return ordinaryValue(definition.type, amount ? 10 * n : n);
    }

    void add(Purpose purpose, int key)
    {
        const auto width = static_cast<int>(m_table.columns.size());
        bool possible = purpose != Purpose::Repeat && purpose != Purpose::NullKey;
        for (int i = 0; i < width; ++i)
            possible = possible || (isJoined(i) && (purpose == Purpose::Repeat ? !isUnique(i) : mayBeNull(i)));
        if (!possible)
            return;
        Row row;
        for (int i = 0; i < width; ++i)
            row.push_back(isJoined(i) ? keyValue(i, purpose, key) : otherValue(i, purpose));
        for (const std::vector<int>& unique : m_table.keys()) {
            const auto clashes = [&](const Row& other) {
                return std::ranges::all_of(unique, [&](int i) { return other[i] == row[i]; });
            };
            if (std::ranges::any_of(m_rows, clashes))
                return;
        }
        m_rows.push_back(std::move(row));
    }

    const Table& m_table;
    const ColumnHints& m_hints;
    int& m_nextLoneKey;
    std::vector<Row> m_rows;
};

// Each repeated key doubles the rows, so only a few tables get one.
std::set<TableId> tablesToRepeat(const BoundQuery& query)
{
    constexpr std::size_t mostMentions = 4;
    std::map<TableId, std::size_t> mentions;
    for (const Relation& relation : query.relations)
        mentions[relation.table] += relation.isTable() ? 1 : 0;
    std::set<TableId> chosen;
    std::size_t used = 0;
    for (const Relation& relation : query.relations) {
        if (relation.isTable() && used + mentions[relation.table] <= mostMentions
            && chosen.insert(relation.table).second)
            used += mentions[relation.table];
    }
    return chosen;
}

}  // namespace

std::map<TableId, SharedTable> generateRows(const BoundScript& script, const ConstantReader& constant)
{
    ColumnHints hints;
    std::vector<TableId> wanted;
    std::set<TableId> filled;
    std::set<TableId> withoutRepeat;
    for (const BoundStatement& statement : script.statements) {
        if (statement.load && statement.role != StatementRole::Insert)
            filled.insert(statement.load->table);
        if (!statement.holdsSelect || statement.readsViewsAsTables)
            continue;
        hints.read(*statement.query, script.catalog, constant);
        const std::set<TableId> repeated = tablesToRepeat(*statement.query);
        for (const Relation& relation : statement.query->relations) {
            if (!relation.isTable())
                continue;
            wanted.push_back(relation.table);
            if (!repeated.contains(relation.table))
                withoutRepeat.insert(relation.table);
        }
    }
    hints.finish();

    std::map<TableId, SharedTable> generated;
    int nextLoneKey = 3;
    for (const TableId id : wanted) {
        if (filled.contains(id) || generated.contains(id))
            continue;
        const Table& table = script.catalog[id];
        generated[id] =
            tableOf(TableGenerator(table, hints, nextLoneKey).rows(!withoutRepeat.contains(id)), table.columns.size());
    }
    return generated;
}

}  // namespace joinlens
