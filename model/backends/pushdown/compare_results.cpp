#include "model/backends/pushdown/compare_results.h"

#include "model/backends/pushdown/inquiry.h"
#include "model/backends/pushdown/passages.h"
#include "model/backends/pushdown/with_queries.h"
#include "model/query/walk.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens::pushdown {

namespace {

struct Result {
    const BoundQuery& query;
    Rows rows = {};
    std::vector<AnswerColumn> columns = {};
};

// No answer is remembered: each comparison is of the rows as they are now.
Answer askOn(Link& link, const std::string& sql, const Progress& progress)
{
    Answer answer;
    try {
        answer.columns = link.stream(
            {"Comparing the two results", withClause({}, sql, false, link.engine().dialect)},
            [&answer](const Row& row) { answer.rows.push_back(row); }, progress);
    } catch (const std::runtime_error&) {
        rethrowAt({}, link);
    }
    return answer;
}

Result resultOf(Link& link, const BoundScript& script, const Progress& progress)
{
    const auto last = std::find_if(script.statements.rbegin(), script.statements.rend(),
                                   [](const BoundStatement& one) { return one.holdsSelect; });
    const auto isOnlyQuery = [](const BoundStatement& one) {
        return one.role == StatementRole::Query || one.role == StatementRole::CreateView
               || (one.role == StatementRole::CreateTable && !one.query);
    };
    if (last == script.statements.rend() || !std::ranges::all_of(script.statements, isOnlyQuery))
        throw cannotRun("Only queries are sent, and a script has other statements too.", {});
    const BoundQuery& query = *last->query;
    const std::string whole = QueryText(script, query).whole();
    if (!hasKnownColumns(query, query.root))
        throw cannotRun("The columns of a result are not all known.", {});
    Items columns;
    while (columns.size() < query[query.root].columns.size())
        columns.push_back({fmt::format("c{}", columns.size())});
    const Rows rows{spellingOf(link.product()).renamed(whole, namesOf(columns)), columns};
    return {query, rows, askOn(link, rows.select({"*"}, " LIMIT 0"), progress).columns};
}

// Text is compared exactly, and so is whatever the two do not give as one kind of value.
std::string comparable(const Spelling& spelling, const std::string& column, const SqlType& a, const SqlType& b)
{
    const bool areAlike =
        isSortable(a) && isSortable(b) && !isString(a) && ((isNumeric(a) && isNumeric(b)) || a.kind == b.kind);
    return areAlike ? column : spelling.text(column);
}

// The columns that are a query's GROUP BY, and then its first one and two.
std::vector<std::vector<std::size_t>> likelyKeys(const std::array<Result, 2>& results)
{
    std::vector<std::vector<std::size_t>> keys;
    for (const Result& result : results) {
        const Block& root = result.query[result.query.root];
        std::vector<std::size_t> grouped;
        for (std::size_t i = 0; i < root.columns.size(); ++i) {
            if (containsShape(result.query, root.groupBy, root.columns[i].expr))
                grouped.push_back(i);
        }
        if (!grouped.empty())
            appendOnce(keys, grouped);
    }
    appendOnce(keys, {0});
    if (results[0].columns.size() > 2)
        appendOnce(keys, {0, 1});
    return keys;
}

}  // namespace

DataComparison compareResults(Link& link, const BoundScript& first, const BoundScript& second, const Progress& progress)
{
    const Link::Snapshot snapshot(link);
    const std::array results{resultOf(link, first, progress), resultOf(link, second, progress)};
    const Items& columns = results[0].rows.columns;
    if (columns.size() != results[1].columns.size())
        throw cannotRun(fmt::format("One result has {}, and the other has {}.", counted(columns.size(), "column"),
                                    results[1].columns.size()),
                        {});
    std::vector<std::string> branches;
    for (const Result& result : results) {
        std::vector<std::string> items{branches.empty() ? "1 AS a, 0 AS b" : "0 AS a, 1 AS b"};
        for (std::size_t i = 0; i < columns.size(); ++i)
            items.push_back(comparable(spellingOf(link.product()), columns[i].name, results[0].columns[i].type,
                                       results[1].columns[i].type)
                            + " AS " + columns[i].name);
        branches.push_back(result.rows.select(items));
    }
    Items tallied = columns;
    append(tallied, {{"in_first", "SUM(a)"}, {"in_second", "SUM(b)"}});
    const Rows distinct =
        rowsOfSelect(joined(branches, "\nUNION ALL "), {}).only(tallied, clauseOf("GROUP BY", namesOf(columns)));
    const std::string sql = distinct.select({"SUM(in_first)", "SUM(in_second)",
                                             distinct.sum(when("in_first > in_second", "in_first - in_second")),
                                             distinct.sum(when("in_second > in_first", "in_second - in_first"))});
    Fields fields(askOn(link, sql, progress).rows.at(0));
    DataComparison comparison{.firstRows = fields.count(),
                              .secondRows = fields.count(),
                              .onlyFirst = fields.count(),
                              .onlySecond = fields.count()};

    for (const std::vector<std::size_t>& key : likelyKeys(results)) {
        std::vector<std::string> by;
        for (const std::size_t column : key)
            by.push_back(columns[column].name);
        const Rows keys =
            distinct.only({{"firsts", "SUM(in_first)"}, {"seconds", "SUM(in_second)"}, {"kinds", "COUNT(*)"}},
                          clauseOf("GROUP BY", by));
        Fields tally(askOn(link,
                           keys.select({keys.sum(flagOf("firsts > 1 OR seconds > 1")), keys.sum(flagOf("kinds > 1"))}),
                           progress)
                         .rows.at(0));
        if (tally.count() > 0)
            continue;
        for (const std::size_t column : key)
            comparison.key.push_back(results[0].query[results[0].query.root].columns[column].name);
        comparison.changed = tally.count();
        break;
    }
    return comparison;
}

}  // namespace joinlens::pushdown
