#include "model/compare/counterexample.h"

#include "model/backends/memory/interpreter.h"
#include "model/base/text.h"
#include "model/compare/small_database.h"
#include "model/compare/unchecked_rules.h"
#include "model/query/table_sql.h"

#include <fmt/core.h>

#include <cmath>

namespace joinlens {

namespace {

// Sums of floats differ in their last digits with the order of the rows, which is no difference. Nor is 1.0 from 1.
std::string identityOf(ValueView value, bool approximate)
{
    constexpr double largestWhole = 1e18;
    if (!value.isNumber() || value.kind == ValueKind::Integer || !(std::abs(value.number()) < largestWhole))
        approximate = false;
    if (!approximate)
        return value.kind == ValueKind::Decimal ? std::string(withoutTrailingZeros(value.bytes)) : sqlLiteral(value);
    const bool whole = std::abs(value.number() - std::round(value.number())) < 1e-9;
    return whole ? std::to_string(std::llround(value.number())) : fmt::format("{:.10g}", value.number());
}

std::vector<std::string> bagOf(const std::vector<Row>& table, const std::set<std::size_t>& floatColumns)
{
    std::vector<std::string> rows(table.size());
    for (std::size_t row = 0; row < table.size(); ++row) {
        for (std::size_t i = 0; i < table[row].size(); ++i) {
            const ValueView value = table[row][i].view();
            rows[row] += identityOf(value, value.kind == ValueKind::Real || floatColumns.contains(i)) + ",";
        }
    }
    std::sort(rows.begin(), rows.end());
    return rows;
}

class Finder {
public:
    Finder(Interpreter& interpreter, const ComparedQuery& first, const ComparedQuery& second)
        : m_interpreter(interpreter), m_queries{&first, &second}
    {
        for (const ComparedQuery* compared : m_queries) {
            m_hints.read(compared->query, compared->script.catalog, interpreter.constantReader());
            const std::vector<OutputColumn>& columns = compared->query[compared->query.root].columns;
            for (std::size_t i = 0; i < columns.size(); ++i) {
                if (columns[i].type == TypeKind::Float || columns[i].type == TypeKind::Unknown)
                    m_floatColumns.insert(i);
            }
            for (const Relation& relation : compared->query.relations) {
                if (relation.isTable())
                    m_empty.addTable(compared->script.catalog, relation.table);
            }
        }
        for (const SmallTable& table : m_empty.tables()) {
            for (const std::shared_ptr<const BoundQuery>& violations : table.definition().checkViolations)
                m_hints.readCheck(*violations, table.definition(), interpreter.constantReader());
        }
        m_hints.finish();
    }

    Search run(Effort effort) &&
    {
        // After the first find, a few more draws often give a smaller one.
        constexpr std::size_t drawsAfterFind = 40;
        std::size_t size = 0;
        for (const ComparedQuery* compared : m_queries)
            size += compared->query.expressions.size() + 10 * compared->query.relations.size();
        std::size_t budget = std::clamp<std::size_t>(600'000 / (size + 1), 20, effort == Effort::Quick ? 200 : 4000);
        std::mt19937 random(1);
        std::optional<SmallDatabase> best = withOneRowMissing();
        if (best && effort == Effort::Thorough)
            best = shrunk(*best);
        if (best)
            budget = effort == Effort::Quick ? 0 : std::min(budget, drawsAfterFind);
        SmallDatabase database = m_empty;
        for (std::size_t& trial = m_search.databasesTried; trial < budget && !(best && best->size() <= 1); ++trial) {
            m_interpreter.progress().check();
            constexpr std::array<int, 8> rowsPerTable = {1, 2, 1, 3, 2, 4, 6, 12};
            if (trial > 0)
                database.fill(m_hints, random, rowsPerTable.at(trial % (trial < 64 ? 6 : 8)));
            database.dropRowsThatFailChecks(m_interpreter);
            if (!separates(database)) {
                if (!m_everRan && trial >= 10)
                    break;
                continue;
            }
            const SmallDatabase smaller = shrunk(database);
            if (!best)
                budget = effort == Effort::Quick ? 0 : std::min(budget, trial + drawsAfterFind);
            if (!best || smaller.size() < best->size())
                best = smaller;
        }
        if (best)
            m_search.found = describe(*best);
        if (m_everRan)
            m_search.obstacle.clear();
        return std::move(m_search);
    }

private:
    // Most differences between joins show where every row has its partner but one.
    std::optional<SmallDatabase> withOneRowMissing()
    {
        SmallDatabase full = m_empty;
        full.fillMatching(m_hints);
        full.dropRowsThatFailChecks(m_interpreter);
        for (std::size_t missing = full.size(); missing-- > 0 && (m_everRan || m_search.obstacle.empty());) {
            std::vector<bool> kept(full.size(), true);
            kept[missing] = false;
            if (SmallDatabase database = full.keeping(kept); separates(database))
                return database;
        }
        return std::nullopt;
    }

    std::optional<std::vector<Row>> result(const SmallDatabase& database, const ComparedQuery& compared)
    {
        constexpr std::size_t mostRows = 5000;
        try {
            return m_interpreter.result(compared.query, database.reader(compared.script.catalog), mostRows);
        } catch (const SqlError& error) {
            m_search.obstacle = error.what();
            return std::nullopt;
        }
    }

    std::optional<std::array<std::vector<std::string>, 2>> bags(const SmallDatabase& database)
    {
        const auto first = result(database, *m_queries[0]);
        const auto second = first ? result(database, *m_queries[1]) : std::nullopt;
        if (!second)
            return std::nullopt;
        m_everRan = true;
        return std::array{bagOf(*first, m_floatColumns), bagOf(*second, m_floatColumns)};
    }

    // A difference that comes and goes with the order of the stored rows, as under LIMIT with ties, proves nothing.
    bool separates(const SmallDatabase& database)
    {
        const auto isDoubtful = [this](const SmallTable& table) {
            return mayBreakUncheckedRule(m_queries[0]->script, table)
                   || mayBreakUncheckedRule(m_queries[1]->script, table);
        };
        if (!database.respectsForeignKeys() || std::ranges::any_of(database.tables(), isDoubtful))
            return false;
        const auto results = bags(database);
        const bool hasOrder =
            std::ranges::any_of(database.tables(), [](const SmallTable& table) { return table.rows.size() > 1; });
        return results && (*results)[0] != (*results)[1] && (!hasOrder || bags(database.reversed()) == results);
    }

    SmallDatabase shrunk(SmallDatabase database)
    {
        constexpr std::size_t mostRowsForPairs = 8;
        for (bool smaller = true; smaller;) {
            smaller = false;
            for (std::size_t row = database.size(); row-- > 0;)
                smaller = remove(database, row, row) || smaller;
            // Some rows matter only to one another.
            for (std::size_t a = 0; !smaller && database.size() <= mostRowsForPairs && a < database.size(); ++a) {
                for (std::size_t b = a + 1; !smaller && b < database.size(); ++b)
                    smaller = remove(database, a, b);
            }
        }
        return database;
    }

    bool remove(SmallDatabase& database, std::size_t a, std::size_t b)
    {
        std::vector<bool> kept(database.size(), true);
        kept[a] = kept[b] = false;
        SmallDatabase smaller = database.keeping(kept);
        const bool stillSeparates = separates(smaller);
        if (stillSeparates)
            database = std::move(smaller);
        return stillSeparates;
    }

    Counterexample describe(const SmallDatabase& database)
    {
        Counterexample example;
        const Dialect dialect = m_queries[0]->query.dialect;
        for (const SmallTable& table : database.tables()) {
            const Table& definition = table.definition();
            NamedRows named{.name = definition.name, .columns = {}, .rows = table.rows};
            for (const TableColumn& column : definition.columns)
                named.columns.push_back(
                    {column.name, column.type, column.collation, column.notNull, column.pseudo, column.shownWithRows});
            example.tables.push_back(std::move(named));
            example.inserts += insertStatements(definition, table.rows, dialect);
            if (definition.origin == TableOrigin::Inferred)
                example.declarations += createStatement(definition, table.rows, dialect);
        }
        for (std::size_t i = 0; i < m_queries.size(); ++i) {
            const BoundQuery& query = m_queries.at(i)->query;
            example.results.at(i).rows = result(database, *m_queries.at(i)).value();
            for (const OutputColumn& column : query[query.root].columns)
                example.results.at(i).columns.push_back({column.name, column.type});
        }
        return example;
    }

    Interpreter& m_interpreter;
    std::array<const ComparedQuery*, 2> m_queries;
    ColumnHints m_hints;
    std::set<std::size_t> m_floatColumns;  // Of either result.
    SmallDatabase m_empty;
    Search m_search;
    bool m_everRan = false;
};

}  // namespace

Search findCounterexample(Interpreter& interpreter, const ComparedQuery& first, const ComparedQuery& second,
                          Effort effort)
{
    return Finder(interpreter, first, second).run(effort);
}

}  // namespace joinlens
