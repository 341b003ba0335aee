// 1.10 in one file and 1.1 in another are one number, and may be two versions. Neither file alone can show that.

#include "model/base/text.h"
#include "model/findings/findings.h"
#include "model/query/describe.h"
#include "model/query/walk.h"

#include <fmt/core.h>

#include <cmath>

namespace joinlens {
namespace {

bool isGuessedDecimal(const FindingInput& input, ExprId key)
{
    const auto stored = storedColumn(input.query, key);
    if (!stored)
        return false;
    const Table& table = input.catalog[stored->first];
    const SqlType& type = table.columns[stored->second].type;
    return table.dataSource && type == TypeKind::Decimal && !type.declared;
}

std::optional<std::pair<ValueView, ValueView>> pairWrittenDifferently(const JoinRun& run, std::size_t key)
{
    for (std::size_t row = 0; row < run.output->size(); ++row) {
        const RowNumber leftRow = run.rowsFrom(Side::Left)[row];
        const RowNumber rightRow = run.rowsFrom(Side::Right)[row];
        if (leftRow == noRow || rightRow == noRow)
            continue;
        const ValueView left = run.left.keys[key][leftRow];
        const ValueView right = run.right.keys[key][rightRow];
        if (left.bytes != right.bytes && left.number() != std::floor(left.number()))
            return std::pair(left, right);
    }
    return std::nullopt;
}

}  // namespace

void findKeysWrittenDifferently(const FindingInput& input, Diagnostics& found)
{
    for (const JoinId id : input.query.joins.ids()) {
        const JoinRun* run = input.ran(id);
        for (std::size_t i = 0; run && i < run->keys.size(); ++i) {
            const JoinKey& key = run->keys[i];
            if (!isGuessedDecimal(input, key.left) || !isGuessedDecimal(input, key.right))
                continue;
            if (const auto pair = pairWrittenDifferently(*run, i))
                found.push_back({"keys-written-differently", Severity::Info,
                                 fmt::format("{} matches {} here, since {} and {} are read as numbers. If they are "
                                             "codes, choose TEXT for both in the preview, or declare them.",
                                             plainText(pair->first), plainText(pair->second),
                                             describe(input.query, key.left), describe(input.query, key.right)),
                                 input.query[key.term].range});
        }
    }
}

}  // namespace joinlens
