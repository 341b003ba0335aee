#include "model/findings/edits.h"
#include "model/findings/finding.h"

#include <fmt/core.h>

namespace joinlens {

namespace natural_join {

struct Facts {
    JoinId join{};
    std::vector<std::string> names;

    std::string operator()(const Wording& words) const
    {
        if (names.empty() && !words.query()[join].terms.empty())
            return "NATURAL joins on every name that the tables share. They are not declared, so those are not known.";
        if (names.empty())
            return "NATURAL finds no column name that the tables share, so every row is paired with every other.";
        return fmt::format("NATURAL joins on every name that the tables share: {}. That means {}.", listed(names),
                           describe(words.query(), words.query()[join].terms));
    }
};

Fix withUsing(const BoundQuery& query, const Join& join, const std::string& columns, const std::string& effect)
{
    const TextEdit keywords{join.keywords, edits::inStyleOf(query, join.keywords, joinKeyword(join.kind) + " JOIN")};
    const TextEdit condition{{join.range.end, join.range.end},
                             edits::inStyleOf(query, join.keywords, " USING (") + columns + ")"};
    return {fmt::format("Write USING ({})", columns), {keywords, condition}, effect};
}

Findings find(const FindingInput& input)
{
    const BoundQuery& query = input.query;
    Findings found;
    for (const JoinId id : query.joins.ids()) {
        const Join& join = query[id];
        if (join.form != JoinForm::Natural)
            continue;
        std::vector<std::string> names;
        for (const std::string& column : join.sharedColumns)
            names.push_back(spellName(column, query.dialect));
        Finding finding{.range = join.keywords, .facts = Facts{id, names}};
        if (!names.empty() && join.matching == Matching::Pairs)
            finding.fixes.push_back(withUsing(query, join, joined(names, ", "), edits::resultStaysTheSame));
        if (names.size() > 1 && join.matching == Matching::Pairs)
            finding.fixes.push_back(
                withUsing(query, join, names.front(), "Changes the result: the other columns need no longer agree."));
        found.push_back(std::move(finding));
    }
    return found;
}

}  // namespace natural_join

extern const FindingRule naturalJoin{
    .kind = {.code = "natural-join", .title = "NATURAL picks the columns"},
    .find = natural_join::find,
    .isLocal = true,
    .holdsForAnyMatching = true,
};

}  // namespace joinlens
