#pragma once

#include "model/backends/pushdown/link.h"
#include "model/backends/pushdown/query_text.h"
#include "model/query/stages.h"
#include "model/run/origins.h"
#include "model/run/run.h"

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

namespace joinlens::pushdown {

/// How one amount fares on one passage.
struct AmountFlow {
    Value arriving = {};
    Value dropped = {};
    Value repeated = {};
    Value leaving = {};
    /// Of a filter: what it drops, by the first outer join that had padded those rows.
    std::map<JoinId, Value> paddedBy = {};
};

/// A SUM or a COUNT whose waterfall is wanted.
struct FollowedTotal {
    ExprId aggregate{};
    Source start;
    Origins origins = {};  // Empty if it starts at a join.
    std::vector<Passage> passages = {};
    std::map<Step, AmountFlow> flows = {};  // By where those passages end.
};

/// One row of a key table.
struct KeyLine {
    GridRow row;
    bool isOutput = true;  // If not, the join drops it.
};

struct CountedSide {
    std::optional<Count> keys = {};  // Apart from NULL. Not every way of counting tells.
    KeySummary misses = {};
};

struct KeyTableLines {
    std::vector<GridColumn> columns = {};
    std::vector<KeyLine> lines = {};
    bool isSample = false;
};

struct CountedJoin {
    JoinCounts counts;
    std::array<CountedSide, 2> sides = {};
    std::shared_ptr<const KeyTableLines> keyTable = {};

    const CountedSide& side(Side which) const { return sides.at(indexOf(which)); }
    CountedSide& side(Side which) { return sides.at(indexOf(which)); }
};

/// One query, and what the engine has said of it so far. It is cheap to copy.
struct Evidence {
    std::shared_ptr<Link> link;
    std::shared_ptr<const BoundScript> script;
    std::shared_ptr<const BoundQuery> query;
    std::set<TableId> changedTables = {};  // By statements of the script, which are not sent.
    std::shared_ptr<const QueryText> text = {};

    std::map<Step, Count> rows = {};
    std::map<JoinId, CountedJoin> joins = {};
    std::vector<FollowedTotal> followed = {};
    std::vector<Total> totals = {};
    std::vector<Inflation> inflations = {};
    std::vector<Merging> mergings = {};
    SharedGrid result = {};
    std::optional<Diagnostic> error = {};
    Diagnostics notices = {};

    std::optional<Count> rowsAt(Step step) const
    {
        const auto known = rows.find(step);
        return known == rows.end() ? std::nullopt : std::optional(known->second);
    }
};

}  // namespace joinlens::pushdown
