#include "model/findings/edits.h"
#include "model/findings/finding.h"
#include "model/query/join_keys.h"

#include <fmt/core.h>

#include <cassert>

namespace joinlens {

namespace null_key {

struct Facts {
    JoinId join{};
    NullMatches matches;
    std::vector<ExprId> unknownTerms = {};

    std::string operator()(const Wording& words) const
    {
        std::vector<std::string> values;
        for (const Value& value : matches.firstKey)
            values.push_back(value.isNull() ? "NULL" : shortened(sqlLiteral(value.view()), 30));
        const std::string key = values.size() == 1 ? values[0] : "(" + joined(values, ", ") + ")";
        const BoundQuery& query = words.query();
        const std::string message =
            fmt::format("{} is on both sides but does not match, because {} is UNKNOWN "
                        "for NULL. That leaves {} without a partner",
                        words.showsValues() ? "The key " + key : "A key with a NULL", describe(query, unknownTerms),
                        words.count(matches.rows, query[join].left));
        return message + (words.showsValues() ? ": " + words.rows(matches.rows) + "." : ".");
    }
};

std::vector<Fix> nullSafeFixes(const BoundQuery& query, const Join& join, const std::vector<ExprId>& terms)
{
    const std::string equals(query.dialect->spellings.nullSafeEquals);
    Fix fix{
        equals.empty() ? "Match NULL with NULL" : "Use " + equals, {}, "Changes the result: NULL then matches NULL."};
    for (const ExprId id : terms) {
        const Expr& term = query[id];
        const SourceRange equalsSign{query[term.operands[0]].range.end, query[term.operands[1]].range.begin};
        const auto styled = [&](const std::string& words) {
            return edits::inStyleOf(query, query[join.owner].range, words);
        };
        if (term.implied || join.isMarkedOuter())
            continue;
        if (!equals.empty())
            fix.edits.push_back({equalsSign, edits::inStyleOf(query, join.keywords, " " + equals + " ")});
        else
            append(fix.edits, edits::wrap(query, id, "(",
                                          styled(" OR ") + sqlOf(query, term.operands[0]) + styled(" IS NULL AND ")
                                              + sqlOf(query, term.operands[1]) + styled(" IS NULL)")));
    }
    if (fix.edits.empty())
        return {};
    return {fix};
}

Findings find(const FindingInput& input)
{
    const BoundQuery& query = input.query;
    Findings found;
    for (const JoinId id : query.joins.ids()) {
        if (!input.counts(id))
            continue;
        Facts facts{.join = id, .matches = input.run->nullMatches(id, input.progress)};
        if (facts.matches.rows.rows == 0)
            continue;
        const std::vector<JoinKey> keys = classifyTerms(query, id).keys;
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (!keys[i].nullsMatch && facts.matches.isEverNull[i])
                facts.unknownTerms.push_back(keys[i].term);
        }
        assert(!facts.unknownTerms.empty());
        found.push_back({.range = query[facts.unknownTerms.front()].range,
                         .facts = facts,
                         .fixes = nullSafeFixes(query, query[id], facts.unknownTerms),
                         .detail = {.join = id, .rows = RowChoice{id, RowChoice::Part::NullKey}}});
    }
    return found;
}

}  // namespace null_key

extern const FindingRule nullKey{
    .kind = {.code = "null-key", .title = "NULL keys do not match", .harm = Harm::LosesRows},
    .find = null_key::find,
    .needsRun = true,
    .holdsForAnyMatching = true,
};

}  // namespace joinlens
