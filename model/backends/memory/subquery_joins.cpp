#include "model/backends/memory/subquery_joins.h"

#include "model/backends/memory/join_step.h"
#include "model/backends/memory/memory_run.h"
#include "model/query/type_rules.h"
#include "model/query/walk.h"

namespace joinlens {

namespace {

// The table of a correlated subquery that is no more than a filter on it.
std::optional<RelationId> filteredTable(const BoundQuery& query, const QueryRun& run, const Block& block)
{
    const auto* only = block.kind == BlockKind::Select && block.from ? std::get_if<RelationId>(&*block.from) : nullptr;
    if (!only || block.grouped || block.limited() || !block.windows.empty() || !block.expansions.empty()
        || !block.distinctOn.empty())
        return std::nullopt;
    const Relation& relation = query[*only];
    return relation.isTable() || (relation.readsBlock() && run.blocks[relation.block].result) ? std::optional(*only)
                                                                                              : std::nullopt;
}

RelationId addResultOf(BoundQuery& query, BlockId id, std::vector<ExprId>& columns)
{
    Relation relation;
    relation.kind = RelationKind::Derived;
    relation.block = id;
    relation.range = query[id].range;
    for (const OutputColumn& column : query[id].columns)
        relation.columns.push_back({column.name, column.type, column.collation});
    const RelationId added = query.relations.add(std::move(relation));
    for (const OutputColumn& column : query[id].columns) {
        const ColumnRef read{added, static_cast<int>(columns.size())};
        columns.push_back(query.add(Expr{
            .node = read, .range = column.range, .type = column.type, .collation = column.collation, .implied = true}));
    }
    return added;
}

std::optional<JoinId> addMembershipJoin(BoundQuery& query, const QueryRun& run, BlockId owner, const Stage& stage)
{
    const Expr test = query[membershipTest(query, stage.terms[0]).value()];
    const Subquery subquery = *test.as<Subquery>();
    const std::optional<Source> from = query[owner].from;
    const std::optional<RelationId> table = filteredTable(query, run, query[subquery.block]);
    const bool correlated = query[subquery.block].repeats();
    if (!from || (correlated ? !table : !run.blocks[subquery.block].result))
        return std::nullopt;

    Join join;
    std::vector<ExprId> members;
    if (correlated) {
        join.right = table.value();
        for (const OutputColumn& column : query[subquery.block].columns)
            members.push_back(column.expr);
    } else {
        join.right = addResultOf(query, subquery.block, members);
    }
    for (std::size_t i = 0; i < test.operands.size(); ++i)
        join.terms.push_back(addOperation(query, {Op::Equal}, {test.operands[i], members.at(i)}, test.range, true));
    if (const std::optional<Filter>& where = query[subquery.block].where; where && correlated)
        append(join.terms, where->terms);
    join.kind = JoinKind::Left;
    join.form = JoinForm::Membership;
    join.title = stage.kind == StageKind::SemiJoin ? "semi join" : "anti join";
    join.left = *from;
    join.owner = owner;
    join.keywords = join.range = stage.range;
    query.relations[std::get<RelationId>(join.right)].owner = owner;
    return query.add(std::move(join));
}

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
    const std::optional<JoinId> id = addMembershipJoin(*query, evidence.run, stage.block, tested.stage);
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
