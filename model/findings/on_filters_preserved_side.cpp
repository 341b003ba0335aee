#include "model/base/text.h"
#include "model/findings/edits.h"
#include "model/findings/findings.h"
#include "model/query/describe.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

std::vector<Fix> moveToWhere(const BoundQuery& query, const Join& join, ExprId term)
{
    const Block& block = query[join.owner];
    std::optional<std::vector<TextEdit>> changes =
        join.on && !query[term].implied ? edits::removeTerm(query, *join.on, term) : std::nullopt;
    if (!changes || join.kind == JoinKind::Full)
        return {};
    if (block.where) {
        append(*changes, edits::addTerm(query, block.where->written, edits::termSql(query, term)));
    } else {
        const bool ownLine =
            textIn(*query.script, {block.range.begin, block.fromEnd}).find('\n') != std::string_view::npos;
        changes->push_back(
            {{block.fromEnd, block.fromEnd},
             (ownLine ? "\n" : " ") + edits::inStyleOf(query, join.keywords, "WHERE ") + edits::termSql(query, term)});
    }
    return {{"Move the test to WHERE", *changes, "Changes the result: rows that fail the test are removed."}};
}

std::string blankedRows(const FindingInput& input, JoinId id, Side side, ExprId term)
{
    const JoinRun* run = input.ran(id);
    if (!run)
        return {};
    const std::vector<char> passed = input.evaluator->passes(run->side(side).rows, {term});
    RowNumbers failing = allRows(passed.size());
    std::erase_if(failing, [&passed](RowNumber row) { return passed[row] != 0; });
    return failing.empty() ? ""
                           : fmt::format(" Here that is {}.", exampleRows(input.query, *run->side(side).rows, failing));
}

}  // namespace

void findPreservedSideFilters(const FindingInput& input, Diagnostics& found)
{
    const BoundQuery& query = input.query;
    for (const JoinId id : query.joins.ids()) {
        const Join& join = query[id];
        for (const Side side : {Side::Left, Side::Right}) {
            if (!preserves(input.verdicts[id].effective, side))
                continue;
            const JoinTerms terms = classifyTerms(query, id);
            for (const ExprId term : terms.only(side)) {
                found.push_back(
                    {"on-filters-preserved-side", Severity::Warning,
                     fmt::format("{} tests only {}, which the {} keeps, so it removes no row: one that fails it just "
                                 "gets NULL for {}.{}",
                                 describe(query, term, 60), describe(query, join.input(side)), joinTitle(join),
                                 describe(query, join.input(otherSide(side))), blankedRows(input, id, side, term)),
                     query[term].range, moveToWhere(query, join, term)});
            }
        }
    }
}

}  // namespace joinlens
