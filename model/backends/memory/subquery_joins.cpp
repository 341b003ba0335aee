#include "model/backends/memory/subquery_joins.h"

#include "model/backends/memory/join_step.h"
#include "model/backends/memory/memory_run.h"
#include "model/query/walk.h"
#include "model/run/membership_joins.h"

namespace joinlens {

namespace {

// Further partners change nothing, so they make no rows.
void keepFirstPartners(JoinRun& join)
{
    RowNumbers left;
    RowNumbers right;
    for (std::size_t row = 0; row < join.output->size(); ++row) {
        if (left.empty() || left.back() != join.rowsFrom(Side::Left)[row]) {
            left.push_back(join.rowsFrom(Side::Left)[row]);
            right.push_back(join.rowsFrom(Side::Right)[row]);
        }
    }
    join.output = RowSet::pairs({join.left.rows, share(std::move(left))}, {join.right.rows, share(std::move(right))});
}

}  // namespace

std::optional<SubqueryJoin> subqueryJoinOf(const Evidence& evidence, StageId stage, const Progress& progress)
{
    constexpr std::size_t mostPairs = 2'000'000;
    const StageRun& tested = evidence.run.blocks[stage.block].stages.at(stage.index);
    if (tested.stage.kind != StageKind::SemiJoin && tested.stage.kind != StageKind::AntiJoin)
        return std::nullopt;
    const auto query = std::make_shared<BoundQuery>(*evidence.query);
    const auto hasResult = [&evidence](BlockId block) { return evidence.run.blocks[block].result != nullptr; };
    const std::optional<JoinId> id = addMembershipJoin(*query, stage.block, tested.stage, hasResult);
    if (!id)
        return std::nullopt;
    const RelationId right = std::get<RelationId>((*query)[*id].right);
    const Relation& relation = (*query)[right];
    // Without a key every pair would have to be tested.
    if ((relation.isTable() && !evidence.tables.contains(relation.table)) || classifyTerms(*query, *id).keys.empty())
        return std::nullopt;

    const auto derived = std::make_shared<Evidence>(
        Evidence{.query = query, .instant = evidence.instant, .run = evidence.run, .tables = evidence.tables});
    QueryRun& run = derived->run;
    if (indexOf(right) == run.relations.size())
        run.relations.add({});
    run.joins.add({});
    try {
        FollowUp followUp(*derived, progress, mostPairs);
        run.relations[right] = RowSet::of(right, followUp.evaluator().rowsOf(relation));
        JoinRun& join = run.joins[*id].emplace(
            runJoin(followUp.evaluator(), *id, tested.input, run.relations[right], Pairing::Hashed));
        keepFirstPartners(join);
        derived->misses[*id] = keyMisses(followUp.evaluator(), *id, join);
    } catch (const SqlError&) {
        return std::nullopt;
    }
    RowFates& fates = derived->fates[*id];
    fates = {{stage}, std::vector<std::uint16_t>(tested.input->size()), {0, 0}};
    for (const RowNumber row : *tested.kept)
        fates.survived[row] = 1;
    return SubqueryJoin{query, *id, std::make_shared<const MemoryRun>(derived)};
}

}  // namespace joinlens
