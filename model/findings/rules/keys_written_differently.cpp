// 1.10 in one file and 1.1 in another are one number, and may be two versions. Neither file alone can show that.

#include "model/findings/finding.h"
#include "model/query/join_keys.h"
#include "model/query/walk.h"

#include <fmt/core.h>

namespace joinlens {

namespace keys_written_differently {

struct Facts {
    JoinKey key;
    KeyPair values;

    std::string operator()(const Wording& words) const
    {
        const std::string match = words.showsValues()
                                      ? plainText(values.left.view()) + " matches " + plainText(values.right.view())
                                      : "Keys that are written differently match";
        return fmt::format("{} here, since {} and {} are read as numbers. If they are codes, choose TEXT for both in "
                           "the preview, or declare them.",
                           match, describe(words.query(), key.left), describe(words.query(), key.right));
    }
};

bool isGuessedDecimal(const FindingInput& input, ExprId key)
{
    const auto stored = storedColumn(input.query, key);
    if (!stored)
        return false;
    const Table& table = input.catalog[stored->first];
    const SqlType& type = table.columns[stored->second].type;
    return table.dataSource && type == TypeKind::Decimal && !type.declared;
}

Findings find(const FindingInput& input)
{
    Findings found;
    for (const JoinId id : input.query.joins.ids()) {
        if (!input.counts(id))
            continue;
        const std::vector<JoinKey> keys = classifyTerms(input.query, id).keys;
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (!isGuessedDecimal(input, keys[i].left) || !isGuessedDecimal(input, keys[i].right))
                continue;
            if (const auto values = input.run->looseMatch(id, i, Looseness::DigitsOfFraction, input.progress))
                found.push_back({.severity = Severity::Info,
                                 .range = input.query[keys[i].term].range,
                                 .facts = Facts{keys[i], *values}});
        }
    }
    return found;
}

}  // namespace keys_written_differently

extern const FindingRule keysWrittenDifferently{
    .kind = {.code = "keys-written-differently"},
    .find = keys_written_differently::find,
    .needsRun = true,
    .holdsForAnyMatching = true,
};

}  // namespace joinlens
