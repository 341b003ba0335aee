#include "model/query/steps.h"

#include "model/query/describe.h"
#include "model/query/stages.h"

#include <cassert>

namespace joinlens {

namespace {

std::string blockName(const BoundQuery& query, BlockId id)
{
    const Block& block = query[id];
    if (block.kind == BlockKind::SetOperation)
        return setOpKeyword(block.setOp, block.all);
    return id == query.root ? "Result" : "Subquery";
}

std::string stageName(const BoundQuery& query, StageId id)
{
    const Stage stage = stagesOf(query, id.block)[id.index];
    if (stage.kind == StageKind::Limit || stage.kind == StageKind::Expand)
        return describe(query, stage.range, 60);
    if (stage.kind == StageKind::Group && stage.terms.empty())
        return "aggregation";
    return std::string(stageKeyword(stage.kind)) + (stage.isFilter() ? " " + describe(query, stage.terms, 60) : "");
}

}  // namespace

Side sideOf(const BoundQuery& query, const Passage& passage)
{
    assert(std::holds_alternative<JoinId>(passage.to));
    return stepOf(query[std::get<JoinId>(passage.to)].left) == passage.from ? Side::Left : Side::Right;
}

std::string stepName(const BoundQuery& query, Step step)
{
    if (const auto* relation = std::get_if<RelationId>(&step))
        return describe(query, Source(*relation));
    if (const auto* join = std::get_if<JoinId>(&step))
        return joinTitle(query[*join]) + " " + describe(query, query[*join].right);
    if (const auto* block = std::get_if<BlockId>(&step))
        return blockName(query, *block);
    return stageName(query, std::get<StageId>(step));
}

std::string passageName(const BoundQuery& query, const Passage& passage)
{
    const auto* join = std::get_if<JoinId>(&passage.to);
    if (join && sideOf(query, passage) == Side::Right)
        return joinTitle(query[*join]) + " with " + describe(query, query[*join].left);
    return stepName(query, passage.to);
}

SourceRange rangeOf(const BoundQuery& query, Step step)
{
    return std::visit(
        [&query](auto id) {
            if constexpr (std::is_same_v<decltype(id), StageId>)
                return stagesOf(query, id.block)[id.index].range;
            else
                return query[id].range;
        },
        step);
}

}  // namespace joinlens
