#pragma once

#include "model/query/bound_query.h"

#include <string>
#include <variant>

namespace joinlens {

struct StageId {
    BlockId block{};
    int index = 0;  // In `stagesOf` that block.

    auto operator<=>(const StageId&) const = default;
};

/// A point of a query that has rows: a table, a join's output, a stage's output or a block's result.
using Step = std::variant<RelationId, JoinId, StageId, BlockId>;

inline Step stepOf(Source source)
{
    return std::visit([](auto id) { return Step(id); }, source);
}

/// The way of rows from one step into the next.
struct Passage {
    Step from;
    Step to;
};

/// The input through which the passage enters its join. It must end at one.
Side sideOf(const BoundQuery& query, const Passage& passage);

/// "LEFT JOIN orders", "WHERE o.total > 0"
std::string stepName(const BoundQuery& query, Step step);
/// That of its end, but a join is named by the side that the rows meet.
std::string passageName(const BoundQuery& query, const Passage& passage);
SourceRange rangeOf(const BoundQuery& query, Step step);

}  // namespace joinlens
