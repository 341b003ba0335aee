#include "model/kylin/query_audit.h"

#include "model/kylin/conditions.h"
#include "model/kylin/remedies.h"
#include "model/query/describe.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens::kylin {

namespace {

struct UnsoundMatch {
    std::string model;
    std::vector<std::string> reasons;  // They may quote the data.

    std::string operator()(const Wording& words) const
    {
        const std::string message =
            fmt::format("Kylin would answer this from the model {}, which gives other results.", model);
        return words.showsValues() ? message + " " + joined(reasons, " ") : message;
    }
};

Diagnostic warningFor(const QueryPart& part, const BoundQuery& query, const Match& match)
{
    const auto rewritten = std::ranges::find(match.joins, JoinStatus::MatchedAfterRewrite, &JoinOutcome::status);
    const std::optional<JoinId> join = rewritten == match.joins.end() ? std::nullopt : rewritten->queryJoin;
    const RelationId first = part.contextOf(match).graph.tables[0].relation;
    const UnsoundMatch facts{part.modelOf(match).name, match.audit->comparison.reasons};
    return {.code = "unsound-model-match",
            .severity = Severity::Warning,
            .message = facts(Wording(query, DataValues::Shown)),
            .range = join ? query[*join].keywords : query[first].range,
            .facts = facts};
}

bool isAnswered(const QueryPart& part, std::size_t context)
{
    return std::ranges::any_of(part.matches,
                               [context](const Match& match) { return match.context == context && match.matches; });
}

Diagnostic remedyNotice(const QueryPart& part, const BoundQuery& query, const Match& match, const Fix& remedy)
{
    const auto failed = std::ranges::find_if(match.joins, [](const JoinOutcome& outcome) {
        return outcome.status == JoinStatus::Failed && outcome.queryJoin;
    });
    const JoinId join = failed == match.joins.end() ? JoinId{} : failed->queryJoin.value_or(JoinId{});
    return {"model-has-left-join",
            Severity::Info,
            fmt::format("The model {} has this join as LEFT, so Kylin does not answer the INNER JOIN from it.",
                        part.modelOf(match).name),
            query[join].keywords,
            {remedy}};
}

const Match* matchWithLeftJoin(const QueryPart& part, JoinId join)
{
    for (const Match& match : part.matches) {
        const auto outcome = std::ranges::find(match.joins, std::optional(join), &JoinOutcome::queryJoin);
        if (match.matches && outcome != match.joins.end()
            && part.modelOf(match).graph.joins[outcome - match.joins.begin()].kind == JoinKind::Left)
            return &match;
    }
    return nullptr;
}

bool isAtOrBelow(const JoinGraph& graph, const GraphJoin& join, JoinId above)
{
    if (join.join == above)
        return true;
    const auto parent = std::ranges::find(graph.joins, join.parent, &GraphJoin::child);
    return parent != graph.joins.end() && isAtOrBelow(graph, *parent, above);
}

// The IS NOT NULL in WHERE on the key of the table that the join adds, or of one that hangs on that.
std::optional<ExprId> keyTestFor(const BoundQuery& query, const JoinGraph& graph, JoinId id)
{
    const std::optional<Filter>& where = query[query[id].owner].where;
    if (!where)
        return std::nullopt;
    for (const ExprId term : where->terms) {
        if (!query[term].is(Op::Not) || !query[query[term].operands[0]].is(Op::IsNull))
            continue;
        const std::optional<ColumnRef> column = tableColumn(query, query[query[term].operands[0]].operands[0]);
        const auto isKeyOf = [&](const GraphJoin& join) {
            return graph.tables[join.child].relation == column->relation && isAtOrBelow(graph, join, id)
                   && (join.assumedKeys || contains(join.childColumns, asciiUpper(query[*column].name)));
        };
        if (column && std::ranges::any_of(graph.joins, isKeyOf))
            return term;
    }
    return std::nullopt;
}

}  // namespace

Diagnostics auditQuery(QueryPart& part, const BoundScript& script, const BoundStatement& statement, Auditor& auditor,
                       std::size_t mostMisses)
{
    constexpr std::size_t mostWarnings = 3;
    const BoundQuery& query = *statement.query;
    const Effort effort = mostMisses > 0 ? Effort::Thorough : Effort::Quick;
    Diagnostics warnings;
    Diagnostics remedies;
    std::size_t misses = 0;
    for (const Match* ranked : nearestFirst(part.matches)) {
        Match& match = part.matches[ranked - part.matches.data()];
        const Context& context = part.contextOf(match);
        const bool mayBeView = isViewOf(context.graph.tables[0], part.modelOf(match), {.modelViews = true});
        const bool explained =
            !match.matches && !match.outOfService && (match.usesFactTable() || mayBeView) && ++misses <= mostMisses;
        if (match.canAnswer() || (explained && match.mapsEveryTable()))
            match.audit = auditor.audit(query, context, match, effort);
        if (match.matches && match.givesOtherResults() && warnings.size() < mostWarnings)
            warnings.push_back(warningFor(part, query, match));
        if (!explained)
            continue;
        const Miss miss{script, statement, context, part.modelOf(match), match, part.script.settings};
        match.rewrite = leftJoinRemedy(auditor.interpreter(), miss);
        if (match.rewrite && remedies.empty() && !isAnswered(part, match.context))
            remedies.push_back(remedyNotice(part, query, match, *match.rewrite));
        if (!match.rewrite && match.audit && match.audit->comparison.verdict == Verdict::Equivalent)
            match.rewrite = matchingRewrite(auditor.interpreter(), miss);
        match.advice = adviceFor(miss);
    }
    part.audited = true;
    append(warnings, remedies);
    return warnings;
}

void excuseRemedies(const QueryPart& part, const BoundQuery& query, Diagnostics& findings)
{
    for (Diagnostic& finding : findings) {
        if (finding.code != "outer-join-reduced")
            continue;
        const auto join = std::ranges::find(query.joins, finding.range, &Join::keywords);
        const auto id = static_cast<JoinId>(std::distance(query.joins.begin(), join));
        const Match* match = join == query.joins.end() ? nullptr : matchWithLeftJoin(part, id);
        const std::optional<ExprId> cause = match ? keyTestFor(query, part.contextOf(*match).graph, id) : std::nullopt;
        if (!match || !cause)
            continue;
        const std::string message = fmt::format(
            "With {} this gives the rows of an INNER JOIN, and still matches the model {}, whose join is LEFT.",
            describe(query, *cause, 60), part.modelOf(*match).name);
        finding = {.code = "left-join-for-model",
                   .severity = Severity::Info,
                   .message = message,
                   .range = finding.range,
                   .facts = [message](const Wording& /*words*/) { return std::string(message); }};
    }
}

}  // namespace joinlens::kylin
