#include "model/findings/edits.h"
#include "model/findings/finding.h"
#include "model/query/join_keys.h"
#include "model/query/walk.h"

#include <fmt/core.h>

namespace joinlens {

namespace full_join_splits_key {

struct Facts {
    ExprId key{};
    std::vector<std::string> standIns;

    std::string operator()(const Wording& words) const
    {
        return fmt::format("This FULL JOIN uses {}, which the earlier FULL JOIN pads with NULL. A key that only {} has "
                           "cannot match here, so it is split over two rows.",
                           describe(words.query(), key), shortened(listed(standIns, "or"), 80));
    }
};

using KeysOfJoins = std::map<JoinId, std::vector<JoinKey>>;

// The other columns that earlier FULL JOINs made equal to the key, and which hold it where it is padded.
std::vector<ExprId> standIns(const FindingInput& input, const KeysOfJoins& keys, const Join& join, ExprId key)
{
    const BoundQuery& query = input.query;
    std::vector<ExprId> same{key};
    for (const JoinId earlier : joinsUnder(query, join.left)) {
        if (input.verdicts[earlier].effective != JoinKind::Full)
            continue;
        for (const JoinKey& other : keys.at(earlier)) {
            for (const Side side : {Side::Left, Side::Right}) {
                if (containsShape(query, same, other.on(side))
                    && !containsShape(query, same, other.on(otherSide(side))))
                    same.push_back(other.on(otherSide(side)));
            }
        }
    }
    return {same.begin() + 1, same.end()};
}

Findings find(const FindingInput& input)
{
    Findings found;
    const BoundQuery& query = input.query;
    KeysOfJoins keys;
    for (const JoinId id : query.joins.ids()) {
        if (query[id].kind == JoinKind::Full)
            keys[id] = classifyTerms(query, id).keys;
    }
    for (const auto& [id, own] : keys) {
        for (const JoinKey& key : own) {
            std::vector<std::string> others;
            for (const ExprId other : standIns(input, keys, query[id], key.left))
                others.push_back(sqlOf(query, other));
            if (others.empty())
                continue;
            Finding finding{.range = query[id].keywords, .facts = Facts{key.left, others}};
            if (!query[key.left].implied) {
                finding.fixes.push_back({fmt::format("Join on COALESCE({}, {})", describe(query, key.left),
                                                     shortened(joined(others, ", "), 40)),
                                         edits::wrap(query, key.left, "COALESCE(", ", " + joined(others, ", ") + ")"),
                                         "Changes the result: split rows become one."});
            }
            found.push_back(std::move(finding));
        }
    }
    return found;
}

}  // namespace full_join_splits_key

extern const FindingRule fullJoinSplitsKey{
    .kind = {.code = "full-join-splits-key", .title = "A FULL JOIN splits a key"},
    .find = full_join_splits_key::find,
    .isLocal = true,
};

}  // namespace joinlens
