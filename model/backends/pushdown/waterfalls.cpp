#include "model/backends/pushdown/waterfalls.h"

#include "model/backends/pushdown/amounts.h"
#include "model/backends/pushdown/blame.h"
#include "model/query/describe.h"
#include "model/query/walk.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens::pushdown {

namespace {

void shareOutBlame(const Inquiry& inquiry, const FollowedTotal& followed, TotalStep& step)
{
    const JoinId join = std::get<JoinId>(step.passage.to);
    const JoinInput input(inquiry, join, sideOf(inquiry.query, step.passage));
    if (!mayDropRows(inquiry.evidence, step.passage))
        return;
    if (isToBlameForAll(input) || inquiry.query[join].matching == Matching::Anti) {
        step.lostBy[join] = step.dropped;
        return;
    }
    // All totals of the passage are asked for at once, so that the others find the answer remembered.
    const std::vector<std::size_t> totals = totalsThrough(inquiry.evidence, step.passage);
    Wanted wanted{.mayBeWeighted = true};
    const std::vector<std::string> amounts = amountsOf(inquiry, totals, inquiry.query[join].owner, wanted);
    const Rows rows = blamedRows(input, wanted);
    std::vector<std::string> items{input.named("blame")};
    std::size_t own = 0;
    for (std::size_t i = 0; i < totals.size(); ++i) {
        own = &inquiry.evidence.followed[totals[i]] == &followed ? items.size() : own;
        items.push_back(rows.sum(amounts[i]));
    }
    const std::string sql = rows.select(items, clauseOf("GROUP BY", {input.named("blame")}));
    for (const Row& row : inquiry.ask({inquiry.purpose("Looking for the keys missed by", join), sql}, join)->rows) {
        const std::int64_t blame = row[0].view().integer;
        if (blame == filteredBlame)
            step.filtered = amountOf(row.at(own));
        else if (blame != unknownBlame)
            step.lostBy[static_cast<JoinId>(blame)] = amountOf(row.at(own));
    }
}

// A plain column is NULL in a padded row, but COUNT(*) and COALESCE are not.
bool mayGainFromPadding(const BoundQuery& query, const FollowedTotal& followed)
{
    const auto pads = [&query](const Passage& passage) {
        const auto* join = std::get_if<JoinId>(&passage.to);
        return join && preserves(query[*join].kind, otherSide(sideOf(query, passage)));
    };
    const Expr& aggregate = query[followed.aggregate];
    const bool isColumn =
        aggregate.as<Call>()->argumentCount == 1 && storedColumn(query, asWritten(query, aggregate.operands[0]));
    return !isColumn && std::ranges::any_of(followed.passages, pads);
}

}  // namespace

Total waterfallOf(const Inquiry& inquiry, const FollowedTotal& followed)
{
    const BoundQuery& query = inquiry.query;
    const Value none = amountOf({});
    Total total{.aggregate = followed.aggregate, .table = followed.start, .padded = none};
    for (const Passage& passage : followed.passages) {
        const auto flow = followed.flows.find(passage.to);
        if (flow == followed.flows.end())
            throw cannotRun(fmt::format("It could not be followed through {}.", stepName(query, passage.to)),
                            query[followed.aggregate].range);
        TotalStep step{
            .passage = passage, .dropped = flow->second.dropped, .repeated = flow->second.repeated, .filtered = none};
        if (std::holds_alternative<JoinId>(passage.to)) {
            shareOutBlame(inquiry, followed, step);
        } else {
            step.filtered = step.dropped;
            step.lostBy = flow->second.paddedBy;
        }
        total.start = total.steps.empty() ? flow->second.arriving : total.start;
        total.end = flow->second.leaving;
        total.steps.push_back(std::move(step));
    }
    if (!total.steps.empty() && !mayGainFromPadding(query, followed))
        return total;

    const BlockId owner = query[followed.aggregate].as<Call>()->owner;
    Wanted wanted{.mayBeWeighted = true};
    const TotalInBlock arrived = totalIn(inquiry, followed, owner, wanted);
    const Rows rows = rowsAt(inquiry, afterWhere(query, owner), wanted);
    const std::string sql =
        rows.select({rows.sum(arrived.amount), rows.sum(when("NOT (" + arrived.isPresent + ")", arrived.amount))});
    Fields fields(inquiry.askRow({"Counting " + describe(query, followed.aggregate, 60), sql, true}, owner));
    total.end = fields.amount();
    total.padded = fields.amount();
    total.start = total.steps.empty() ? total.end : total.start;
    return total;
}

}  // namespace joinlens::pushdown
