#include "model/base/text.h"
#include "model/columns/key_groups.h"
#include "model/findings/edits.h"
#include "model/findings/findings.h"
#include "model/query/describe.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

// NULL that an earlier outer join put there is expected to match nothing, and does not count.
RowNumbers rowsWithStoredNull(const SideMisses& misses)
{
    const auto group = std::ranges::find(misses.groups, MissCause::Null, &MissGroup::cause);
    return group == misses.groups.end() ? RowNumbers() : group->rows;
}

// The left rows that would have a partner if NULL equalled NULL.
RowNumbers wouldMatch(const FindingInput& input, JoinId id, const KeyMisses& misses)
{
    const JoinRun& run = *input.ran(id);
    const RowNumbers left = rowsWithStoredNull(misses.left);
    const RowNumbers right = rowsWithStoredNull(misses.right);
    if (left.empty() || right.empty())
        return {};
    const SharedRowSet leftRows = RowSet::picked(run.left.rows, share(left));
    const SharedRowSet rightRows = RowSet::picked(run.right.rows, share(right));
    Columns leftKeys;
    Columns rightKeys;
    std::vector<ExprId> rest = input.query[id].terms;
    for (const JoinKey& key : run.keys) {
        leftKeys.push_back(input.evaluator->values(leftRows, key.left, key.coercion));
        rightKeys.push_back(input.evaluator->values(rightRows, key.right, key.coercion));
        std::erase(rest, key.term);
    }
    const KeyGroups groups(rightKeys, right.size(), input.evaluator->progress());
    // All NULL keys fall into one group, so only some partners of each row are tried.
    const std::size_t mostPartners = rest.empty() ? 1 : std::max<std::size_t>(200'000 / left.size(), 1);
    RowNumbers a;
    RowNumbers b;
    for (std::size_t row = 0; row < left.size(); ++row) {
        const std::span<const RowNumber> partners = groups.members(groups.find(leftKeys, row));
        for (const RowNumber partner : partners.first(std::min(partners.size(), mostPartners))) {
            a.push_back(left[row]);
            b.push_back(right[partner]);
        }
    }
    const std::vector<char> passed =
        input.evaluator->passes(RowSet::pairs({run.left.rows, share(a)}, {run.right.rows, share(b)}), rest);
    RowNumbers matching;
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (passed[i] != 0 && (matching.empty() || matching.back() != a[i]))
            matching.push_back(a[i]);
    }
    return matching;
}

}  // namespace

void findNullKeys(const FindingInput& input, Diagnostics& found)
{
    const BoundQuery& query = input.query;
    for (const auto& [id, misses] : input.evidence->misses) {
        const RowNumbers rows = wouldMatch(input, id, misses);
        if (rows.empty())
            continue;
        const JoinRun& run = *input.ran(id);
        std::vector<std::string> values;
        std::vector<ExprId> unknown;
        Fix fix{"Use IS NOT DISTINCT FROM", {}, "Changes the result: NULL then matches NULL."};
        for (std::size_t i = 0; i < run.keys.size(); ++i) {
            const Expr& term = query[run.keys[i].term];
            values.push_back(shortened(sqlLiteral(run.left.keys[i][rows[0]]), 30));
            if (run.keys[i].nullsMatch
                || std::ranges::none_of(rows, [&](RowNumber row) { return run.left.keys[i][row].isNull(); }))
                continue;
            unknown.push_back(run.keys[i].term);
            const SourceRange equalsSign{query[term.operands[0]].range.end, query[term.operands[1]].range.begin};
            if (!term.implied)
                fix.edits.push_back(
                    {equalsSign, edits::inStyleOf(query, query[id].keywords, " IS NOT DISTINCT FROM ")});
        }
        found.push_back({"null-key", Severity::Warning,
                         fmt::format("The key {} is on both sides but does not match, because {} is UNKNOWN for NULL. "
                                     "That leaves {} of {} without a partner: {}.",
                                     values.size() == 1 ? values[0] : "(" + joined(values, ", ") + ")",
                                     describe(query, unknown), counted(rows.size(), "row"),
                                     describe(query, query[id].left), exampleRows(query, *run.left.rows, rows)),
                         query[unknown.front()].range, fix.edits.empty() ? std::vector<Fix>() : std::vector{fix}});
    }
}

}  // namespace joinlens
