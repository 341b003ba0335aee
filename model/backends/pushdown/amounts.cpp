#include "model/backends/pushdown/amounts.h"

#include "model/query/walk.h"
#include "model/run/aggregates.h"

#include <algorithm>

namespace joinlens::pushdown {

namespace {

// The t of COUNT(t.*).
std::optional<RelationId> countedRelation(const BoundQuery& query, ExprId aggregate)
{
    const Expr& expr = query[aggregate];
    const bool isStar =
        expr.as<Call>()->argumentCount == 1 && textIn(*query.script, query[expr.operands[0]].range).ends_with('*');
    const std::vector<RelationId> relations = isStar ? relationsIn(query, expr.operands[0]) : std::vector<RelationId>();
    return relations.size() == 1 ? std::optional(relations[0]) : std::nullopt;
}

// An amount can also be followed through one LIMIT or DISTINCT ON, unless padding would have to be told apart after it.
Origins originsOfAmount(const BoundQuery& query, RelationId outermost, ExprId aggregate)
{
    if (countedRelation(query, aggregate))
        return {{outermost}};
    Origins all = originsOf(query, outermost, columnsIn(query, aggregate), Descent::RowByRow);
    const auto isPassable = [&](const OriginLevel& level) {
        const Block& block = query[query[level.relation].block];
        return block.obstacles.empty() && !(block.limited() && !block.distinctOn.empty());
    };
    const auto isPadded = [&query](const OriginLevel& level) { return canBePadded(query, level.relation); };
    if (std::all_of(all.begin(), all.end() - 1, isPassable) && std::none_of(all.begin() + 1, all.end(), isPadded))
        return all;
    return openableOrigins(query, outermost, columnsIn(query, aggregate));
}

}  // namespace

std::string amountSql(const Inquiry& inquiry, ExprId aggregate, const Naming& naming)
{
    const Expr& expr = inquiry.query[aggregate];
    const Call& call = *expr.as<Call>();
    std::string amount = "1";
    if (const std::optional<RelationId> counted = countedRelation(inquiry.query, aggregate))
        amount = markOf(*counted);
    else if (call.argumentCount > 0)
        amount = inquiry.text.expression(expr.operands[0], naming);
    if (call.is("count") && call.argumentCount > 0)
        amount = when(amount + " IS NOT NULL", "1");
    const std::optional<ExprId> filter = call.clauses->filter;
    return filter ? when(inquiry.text.expression(*filter, naming), amount) : amount;
}

std::vector<FollowedTotal> totalsToFollow(const BoundQuery& query)
{
    std::vector<FollowedTotal> totals;
    for (const ExprId aggregate : tracedAggregates(query)) {
        const BlockId owner = query[aggregate].as<Call>()->owner;
        const std::vector<RelationId> relations = relationsIn(query, aggregate);
        FollowedTotal total{.aggregate = aggregate, .start = {}};
        if (relations.size() > 1) {
            total.start = meetingOf(query, relations);
            total.passages = passagesFrom(query, stepOf(total.start), afterWhere(query, owner));
        } else {
            const RelationId outermost =
                relations.empty() ? relationsUnder(query, query[owner].from.value()).front() : relations[0];
            total.origins = originsOfAmount(query, outermost, aggregate);
            total.start = total.origins.back().relation;
            total.passages = passagesAlong(query, total.origins, afterWhere(query, owner));
        }
        std::erase_if(total.passages, [&query](const Passage& passage) {
            return stageAt(query, passage.to).value_or(Stage()).kind == StageKind::Sort;
        });
        totals.push_back(std::move(total));
    }
    return totals;
}

TotalInBlock totalIn(const Inquiry& inquiry, const FollowedTotal& total, BlockId block, Wanted& wanted)
{
    const BoundQuery& query = inquiry.query;
    if (total.origins.empty()) {
        wanted.read(query, total.aggregate);
        return {amountSql(inquiry, total.aggregate), presenceOf(query, total.start)};
    }
    const auto level =
        std::ranges::find(total.origins, block, [&query](const OriginLevel& one) { return query[one.relation].owner; });
    wanted.columns.insert(level->columns.begin(), level->columns.end());
    std::string mark = markOf(level->relation);
    const auto isPadded = [&query](const OriginLevel& inner) { return canBePadded(query, inner.relation); };
    if (std::any_of(level + 1, total.origins.end(), isPadded))
        mark = wanted.carried.emplace_back(Carried{{level, total.origins.end()}}).mark();
    const bool isAlwaysPresent = std::none_of(level, total.origins.end(), isPadded);
    return {amountSql(inquiry, total.aggregate, namingAt(inquiry, total.origins, level - total.origins.begin())),
            isAlwaysPresent ? "TRUE" : mark + " IS NOT NULL"};
}

std::vector<std::size_t> totalsThrough(const Evidence& evidence, const Passage& passage)
{
    const auto isIt = [&passage](const Passage& other) { return other.from == passage.from && other.to == passage.to; };
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < evidence.followed.size(); ++i) {
        if (std::ranges::any_of(evidence.followed[i].passages, isIt))
            places.push_back(i);
    }
    return places;
}

std::vector<std::string> amountsOf(const Inquiry& inquiry, const std::vector<std::size_t>& totals, BlockId block,
                                   Wanted& wanted)
{
    std::vector<std::string> amounts;
    for (const std::size_t place : totals) {
        const TotalInBlock total = totalIn(inquiry, inquiry.evidence.followed[place], block, wanted);
        amounts.push_back(total.isPresent == "TRUE" ? total.amount : when(total.isPresent, total.amount));
    }
    return amounts;
}

}  // namespace joinlens::pushdown
