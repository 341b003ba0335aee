// The amounts that totals follow through a query.

#pragma once

#include "model/backends/pushdown/step_rows.h"

#include <string>
#include <vector>

namespace joinlens::pushdown {

/// What each row adds to the aggregate: its argument, or 1 for a COUNT. NULL where its FILTER fails.
std::string amountSql(const Inquiry& inquiry, ExprId aggregate, const Naming& naming = {});
/// Those whose waterfalls can be counted, with no flows yet.
std::vector<FollowedTotal> totalsToFollow(const BoundQuery& query);

/// A total as the rows of one block on its way show it.
struct TotalInBlock {
    std::string amount;
    std::string isPresent;  // A test that the row has a row of the total's table.
};

/// Adds what it reads to `wanted`.
TotalInBlock totalIn(const Inquiry& inquiry, const FollowedTotal& total, BlockId block, Wanted& wanted);
/// The places in `Evidence::followed` of those that take this passage.
std::vector<std::size_t> totalsThrough(const Evidence& evidence, const Passage& passage);
/// Their amounts, which are NULL in rows that are padded there.
std::vector<std::string> amountsOf(const Inquiry& inquiry, const std::vector<std::size_t>& totals, BlockId block,
                                   Wanted& wanted);

}  // namespace joinlens::pushdown
