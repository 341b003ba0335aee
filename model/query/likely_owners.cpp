#include "model/query/likely_owners.h"

#include "model/base/text.h"
#include "model/functions/function_table.h"
#include "model/query/walk.h"

#include <algorithm>
#include <map>

namespace joinlens {

namespace {

std::string firstWord(std::string_view name)
{
    const std::size_t end = name.find('_');
    return end == std::string_view::npos ? std::string() : asciiLower(name.substr(0, end));
}

// "ps" is short for partsupp.
bool abbreviates(std::string_view brief, std::string_view whole)
{
    std::size_t found = 0;
    for (const char letter : whole)
        found += static_cast<std::size_t>(found < brief.size() && brief[found] == letter);
    return !brief.empty() && brief.front() == whole.front() && found == brief.size();
}

// How much the names speak for the table: `ss_item_sk` is of store_sales, and `account_country` of accounts.
int affinity(const std::string& column, const Relation& relation, const Table& table)
{
    const std::string name = asciiLower(table.name);
    const std::string prefix = firstWord(column);
    if (name.empty() || prefix.empty())
        return 0;
    std::string initials;
    bool sharesWord = false;
    for (const std::string_view word : splitText(name, "_")) {
        initials += word.substr(0, 1);
        sharesWord = sharesWord || (prefix.size() > 2 && word.starts_with(prefix));
    }
    const auto hasPrefix = [&prefix](const TableColumn& other) {
        return !other.picked && firstWord(other.name) == prefix;
    };
    const std::array<std::pair<bool, int>, 6> signs{{{prefix == initials, 4},
                                                     {sharesWord, 3},
                                                     {std::ranges::any_of(table.columns, hasPrefix), 3},
                                                     {name.starts_with(prefix), 2},
                                                     {equalsIgnoringCase(prefix, relation.alias), 2},
                                                     {abbreviates(prefix, name), 1}}};
    int score = 0;
    for (const auto& [holds, weight] : signs)
        score += holds ? weight : 0;
    return score;
}

class OwnerPicker {
public:
    OwnerPicker(const BoundQuery& query, Catalog& catalog) : m_query(query), m_catalog(catalog)
    {
        for (const Expr& expr : query.expressions) {
            if (!expr.is(Op::Equal))
                continue;
            const ExprId a = asWritten(query, expr.operands[0]);
            const ExprId b = asWritten(query, expr.operands[1]);
            m_equalTo.insert({{a, b}, {b, a}});
        }
    }

    bool run()
    {
        // Keys first, since their tables must differ. Then those with the fewest tables to choose from.
        std::vector<const UnownedColumn*> columns;
        for (const UnownedColumn& column : m_query.unownedColumns) {
            if (!column.tables.empty())
                columns.push_back(&column);
        }
        std::ranges::stable_sort(columns, {}, [this](const UnownedColumn* column) {
            return std::tuple(!isKey(column->expr), column->tables.size(), -bestAffinity(*column));
        });
        for (const UnownedColumn* column : columns)
            pick(*column);
        return !columns.empty();
    }

private:
    Table& tableOf(RelationId id) const { return m_catalog[m_query[id].table]; }

    bool isKey(ExprId column) const
    {
        const auto other = m_equalTo.find(column);
        return other != m_equalTo.end()
               && (m_query[other->second].as<Opaque>() || m_query[other->second].relationMask != 0);
    }

    int bestAffinity(const UnownedColumn& column) const
    {
        int best = 0;
        for (const RelationId id : column.tables)
            best = std::max(best, affinity(column.name, m_query[id], tableOf(id)));
        return best;
    }

    // The table of what the column is equated with, as far as that is settled.
    std::optional<RelationId> partnerOf(ExprId column) const
    {
        const auto other = m_equalTo.find(column);
        if (other == m_equalTo.end())
            return std::nullopt;
        if (const auto picked = m_owners.find(other->second); picked != m_owners.end())
            return picked->second;
        const std::vector<RelationId> read = relationsIn(m_query, other->second);
        return read.size() == 1 ? std::optional(read.front()) : std::nullopt;
    }

    bool isEquatedWithId(ExprId column) const
    {
        const auto other = m_equalTo.find(column);
        const std::string name =
            other == m_equalTo.end() ? "" : asciiLower(textIn(*m_query.script, m_query[other->second].range));
        return name == "id" || name.ends_with(".id");
    }

    void pick(const UnownedColumn& column)
    {
        const std::optional<RelationId> partner = partnerOf(column.expr);
        // Beside `id`, a name such as customer_id tells of the other table.
        const int sign = isEquatedWithId(column.expr) ? -1 : 1;
        const RelationId owner = *std::ranges::max_element(column.tables, {}, [&](RelationId id) {
            const bool hasIt = tableOf(id).findColumn(column.name, m_query.dialect).has_value();
            // A key that ON has beside an earlier table's is of the table which that join adds: the last.
            const bool endsJoin = partner && id == column.tables.back();
            return std::tuple(hasIt, id != partner, sign * affinity(column.name, m_query[id], tableOf(id)),
                              partner && !m_joined.contains(id), endsJoin);
        });
        m_owners[column.expr] = owner;
        if (partner)
            m_joined.insert({owner, *partner});
        Table& table = tableOf(owner);
        if (!table.findColumn(column.name, m_query.dialect))
            table.columns[table.inferColumn(column.name, m_query.dialect)].picked = true;
    }

    const BoundQuery& m_query;
    Catalog& m_catalog;
    std::map<ExprId, ExprId> m_equalTo;
    std::map<ExprId, RelationId> m_owners;
    std::set<RelationId> m_joined;
};

}  // namespace

bool pickOwners(BoundScript& script)
{
    bool any = false;
    for (const BoundStatement& statement : script.statements) {
        if (statement.query && !statement.query->unownedColumns.empty())
            any = OwnerPicker(*statement.query, script.catalog).run() || any;
    }
    return any;
}

}  // namespace joinlens
