#include "model/run/membership_joins.h"

#include "model/query/type_rules.h"

namespace joinlens {

namespace {

// The table of a correlated subquery that is no more than a filter on it.
std::optional<RelationId> filteredTable(const BoundQuery& query, const Block& block, const HasResult& hasResult)
{
    const auto* only = block.kind == BlockKind::Select && block.from ? std::get_if<RelationId>(&*block.from) : nullptr;
    if (!only || block.grouped || block.limited() || !block.windows.empty() || !block.expansions.empty()
        || !block.distinctOn.empty())
        return std::nullopt;
    const Relation& relation = query[*only];
    return relation.isTable() || (relation.readsBlock() && hasResult(relation.block)) ? std::optional(*only)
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

}  // namespace

std::optional<JoinId> addMembershipJoin(BoundQuery& query, BlockId owner, const Stage& stage,
                                        const HasResult& hasResult)
{
    const Expr test = query[membershipTest(query, stage.terms[0]).value()];
    const Subquery subquery = *test.as<Subquery>();
    const std::optional<Source> from = query[owner].from;
    const std::optional<RelationId> table = filteredTable(query, query[subquery.block], hasResult);
    const bool correlated = query[subquery.block].repeats();
    if (!from || (correlated ? !table : !hasResult(subquery.block)))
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

}  // namespace joinlens
