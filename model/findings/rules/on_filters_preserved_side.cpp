#include "model/findings/edits.h"
#include "model/findings/finding.h"
#include "model/query/join_keys.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

struct Facts {
    JoinId join{};
    Side tested{};
    ExprId term{};
    std::optional<RowExamples> failing = {};

    std::string operator()(const Wording& words) const
    {
        const BoundQuery& query = words.query();
        std::string message = fmt::format(
            "{} tests only {}, which the {} keeps, so it removes no row: one that fails it just gets NULL for {}.",
            describe(query, term, 60), describe(query, query[join].input(tested)), joinTitle(query[join]),
            describe(query, query[join].input(otherSide(tested))));
        if (failing && failing->rows > 0)
            message += fmt::format(" Here that is {}.", words.rows(*failing));
        return message;
    }
};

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

Finding findingFor(const FindingInput& input, JoinId id, Side side, ExprId term)
{
    Facts facts{.join = id, .tested = side, .term = term};
    if (input.counts(id))
        facts.failing = input.run->examples(
            {.step = id, .part = RowChoice::Part::FailingTerm, .side = side, .term = term}, input.progress);
    return {.range = input.query[term].range, .facts = facts, .fixes = moveToWhere(input.query, input.query[id], term)};
}

Findings find(const FindingInput& input)
{
    Findings found;
    for (const JoinId id : input.query.joins.ids()) {
        for (const Side side : {Side::Left, Side::Right}) {
            if (!preserves(input.verdicts[id].effective, side))
                continue;
            const JoinTerms terms = classifyTerms(input.query, id);
            for (const ExprId term : terms.only(side))
                found.push_back(findingFor(input, id, side, term));
        }
    }
    return found;
}

}  // namespace

extern const FindingRule onFiltersPreservedSide{
    .kind = {.code = "on-filters-preserved-side", .title = "A test in ON removes no row"},
    .find = find,
};

}  // namespace joinlens
