#include "model/findings/join_edits.h"

#include "model/findings/edits.h"
#include "model/query/join_keys.h"
#include "model/query/walk.h"

namespace joinlens {

std::optional<Fix> withJoinKind(const BoundQuery& query, JoinId id, JoinKind kind)
{
    const Join& join = query[id];
    if (join.form == JoinForm::Bare || join.form == JoinForm::Comma)
        return std::nullopt;
    const std::string keywords = (join.form == JoinForm::Natural ? "NATURAL " : "") + joinKeyword(kind) + " JOIN";
    return Fix{"Write " + keywords, {{join.keywords, edits::inStyleOf(query, join.keywords, keywords)}}};
}

std::optional<Fix> moveIntoOn(const BoundQuery& query, JoinId id, ExprId term)
{
    const Join& join = query[id];
    const Block& block = query[join.owner];
    const auto visible = [&](RelationId relation) {
        return sideOf(query, join, relation) || query[relation].owner != join.owner;
    };
    if (!join.on || !block.where || query[term].implied || !std::ranges::all_of(relationsIn(query, term), visible))
        return std::nullopt;
    Fix fix{"Move the test into ON", edits::addTerm(query, *join.on, edits::termSql(query, term))};
    append(fix.edits, edits::removeTerm(query, block.where->written, term)
                          .value_or(std::vector{edits::removeClause(query, block.where->range, join.keywords.begin)}));
    return fix;
}

std::optional<Fix> moveIntoWhere(const BoundQuery& query, JoinId id, ExprId term)
{
    const Join& join = query[id];
    const Block& block = query[join.owner];
    if (!join.on || query[term].implied)
        return std::nullopt;
    const std::string sql = edits::termSql(query, term);
    const auto styled = [&](std::string_view word) { return edits::inStyleOf(query, join.keywords, word); };
    Fix fix{"Move the test into WHERE", edits::removeTerm(query, *join.on, term)
                                            .value_or(std::vector<TextEdit>{{query[*join.on].range, styled("TRUE")}})};
    if (block.where) {
        append(fix.edits, edits::addTerm(query, block.where->written, sql));
    } else {
        const bool oneLine = textIn(*query.script, block.range).find('\n') == std::string_view::npos;
        fix.edits.push_back({{block.fromEnd, block.fromEnd}, (oneLine ? " " : "\n") + styled("WHERE ") + sql});
    }
    return fix;
}

}  // namespace joinlens
