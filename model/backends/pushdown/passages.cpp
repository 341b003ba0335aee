#include "model/backends/pushdown/passages.h"

#include "model/query/walk.h"

#include <algorithm>

namespace joinlens::pushdown {

namespace {

std::optional<JoinId> joinAbove(const BoundQuery& query, Step step)
{
    std::optional<JoinId> parent;
    if (const auto* relation = std::get_if<RelationId>(&step))
        parent = query[*relation].parent;
    else if (const auto* join = std::get_if<JoinId>(&step))
        parent = query[*join].parent;
    return parent && query[*parent].form == JoinForm::Membership ? std::nullopt : parent;
}

Step stepAfter(const BoundQuery& query, Step step)
{
    if (const std::optional<JoinId> join = joinAbove(query, step))
        return *join;
    const BlockId block = blockOf(query, step);
    const int next = std::holds_alternative<StageId>(step) ? std::get<StageId>(step).index + 1 : 0;
    return next < std::ssize(stagesOf(query, block)) ? Step(StageId{block, next}) : Step(block);
}

}  // namespace

std::vector<Passage> passagesFrom(const BoundQuery& query, Step start, std::optional<Step> end)
{
    std::vector<Passage> passages;
    for (Step at = start; at != end && !std::holds_alternative<BlockId>(at); at = passages.back().to)
        passages.push_back({at, stepAfter(query, at)});
    return passages;
}

std::vector<Passage> passagesAlong(const BoundQuery& query, const Origins& origins, Step end)
{
    std::vector<Passage> passages;
    for (auto level = origins.rbegin(); level != origins.rend(); ++level)
        append(passages, passagesFrom(query, level->relation, end));
    std::erase_if(passages, [](const Passage& passage) { return std::holds_alternative<BlockId>(passage.to); });
    return passages;
}

BlockId blockOf(const BoundQuery& query, Step step)
{
    if (const auto* relation = std::get_if<RelationId>(&step))
        return query[*relation].owner;
    if (const auto* join = std::get_if<JoinId>(&step))
        return query[*join].owner;
    return std::holds_alternative<StageId>(step) ? std::get<StageId>(step).block : std::get<BlockId>(step);
}

std::optional<Stage> stageAt(const BoundQuery& query, Step step)
{
    const auto* stage = std::get_if<StageId>(&step);
    return stage ? std::optional(stagesOf(query, stage->block).at(stage->index)) : std::nullopt;
}

Step stepBefore(const BoundQuery& query, StageId stage)
{
    return stage.index > 0 ? Step(StageId{stage.block, stage.index - 1}) : stepOf(query[stage.block].from.value());
}

std::optional<StageId> membershipStage(const BoundQuery& query, JoinId join)
{
    if (query[join].form != JoinForm::Membership)
        return std::nullopt;
    const std::vector<Stage> stages = stagesOf(query, query[join].owner);
    const auto isIt = [&](const Stage& stage) {
        return stage.kind != StageKind::Where && stage.range == query[join].range;
    };
    return StageId{query[join].owner, static_cast<int>(std::ranges::find_if(stages, isIt) - stages.begin())};
}

Step inputStep(const BoundQuery& query, JoinId join, Side side)
{
    const std::optional<StageId> stage = side == Side::Left ? membershipStage(query, join) : std::nullopt;
    return stage ? stepBefore(query, *stage) : stepOf(query[join].input(side));
}

Step afterWhere(const BoundQuery& query, BlockId block)
{
    return stepBefore(query,
                      {block, static_cast<int>(std::ranges::count_if(stagesOf(query, block), &Stage::isInWhere))});
}

bool hasKnownColumns(const BoundQuery& query, BlockId id)
{
    const Block& block = query[id];
    // DuckDB repeats an item for each column that COLUMNS matches.
    const auto standsForColumns = [&block](const Expr& expr) {
        return expr.as<Call>() && equalsIgnoringCase(expr.as<Call>()->clauses->name, "columns")
               && block.range.encloses(expr.range);
    };
    return !block.mayHaveMoreColumns && std::ranges::none_of(query.expressions, standsForColumns);
}

bool canBeOpened(const BoundQuery& query, BlockId id)
{
    const Block& block = query[id];
    // A function that is not known here may be an aggregate, or give several rows.
    const auto isUnpredictable = [&query](const OutputColumn& column) { return query[column.expr].unpredictable; };
    const auto keepsRowsApart = [](const Stage& stage) { return stage.isInWhere() || stage.kind == StageKind::Sort; };
    return block.kind == BlockKind::Select && block.from && !block.repeats() && block.obstacles.empty()
           && block.windows.empty() && !block.mayHaveMoreColumns && std::ranges::none_of(block.columns, isUnpredictable)
           && std::ranges::all_of(stagesOf(query, id), keepsRowsApart);
}

Origins openableOrigins(const BoundQuery& query, RelationId relation, std::vector<ColumnRef> columns, Descent descent)
{
    Origins origins = originsOf(query, relation, std::move(columns), descent);
    const auto closed = std::find_if(origins.begin(), origins.end() - 1, [&query](const OriginLevel& level) {
        return !canBeOpened(query, query[level.relation].block);
    });
    origins.erase(closed + 1, origins.end());
    return origins;
}

bool mayDropRows(const Evidence& evidence, const Passage& passage)
{
    const BoundQuery& query = *evidence.query;
    if (const auto* id = std::get_if<JoinId>(&passage.to)) {
        const Side side = sideOf(query, passage);
        const auto counted = evidence.joins.find(*id);
        if (query[*id].matching != Matching::Pairs)
            return true;
        return !preserves(query[*id].kind, side)
               && (counted == evidence.joins.end() || counted->second.counts.side(side).unmatched > 0);
    }
    const std::optional<Stage> stage = stageAt(query, passage.to);
    if (!stage || stage->merges() || stage->kind == StageKind::Sort)
        return false;
    return !evidence.rowsAt(passage.to) || evidence.rowsAt(passage.to) != evidence.rowsAt(passage.from);
}

bool mayRepeatRows(const Evidence& evidence, const Passage& passage)
{
    const auto* id = std::get_if<JoinId>(&passage.to);
    return id
           && (!evidence.joins.contains(*id)
               || evidence.joins.at(*id).counts.side(sideOf(*evidence.query, passage)).mostPartners > 1);
}

bool explodes(const Evidence& evidence, Step step)
{
    constexpr Count fewRows = 1'000'000;
    constexpr Count usualGrowth = 10;
    const BoundQuery& query = *evidence.query;
    const std::optional<Source> from = query[blockOf(query, step)].from;
    if (!from || std::holds_alternative<RelationId>(step))
        return false;
    const auto* last = std::get_if<JoinId>(&step);
    return std::ranges::any_of(joinsUnder(query, last ? Source(*last) : *from), [&evidence](JoinId id) {
        const auto counted = evidence.joins.find(id);
        if (counted == evidence.joins.end())
            return false;
        const JoinCounts& counts = counted->second.counts;
        return counts.outputRows > fewRows && counts.outputRows / usualGrowth > counts.left.rows + counts.right.rows;
    });
}

}  // namespace joinlens::pushdown
