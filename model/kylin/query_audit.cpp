#include "model/kylin/query_audit.h"

#include "model/kylin/remedies.h"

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

}  // namespace

Diagnostics auditQuery(QueryPart& part, const BoundScript& script, const BoundStatement& statement, Auditor& auditor,
                       std::size_t mostMisses)
{
    constexpr std::size_t mostWarnings = 3;
    const BoundQuery& query = *statement.query;
    const Effort effort = mostMisses > 0 ? Effort::Thorough : Effort::Quick;
    Diagnostics warnings;
    std::size_t misses = 0;
    for (const Match* ranked : nearestFirst(part.matches)) {
        Match& match = part.matches[ranked - part.matches.data()];
        const Context& context = part.contextOf(match);
        const bool explained = !match.matches && match.usesFactTable() && ++misses <= mostMisses;
        if (match.optimized || (explained && match.mapsEveryTable()))
            match.audit = auditor.audit(query, context, match, effort);
        if (match.matches && match.givesOtherResults() && warnings.size() < mostWarnings)
            warnings.push_back(warningFor(part, query, match));
        if (!explained)
            continue;
        const Miss miss{script, statement, context, part.modelOf(match), match, part.script.settings};
        if (match.audit && match.audit->comparison.verdict == Verdict::Equivalent)
            match.rewrite = matchingRewrite(auditor.interpreter(), miss);
        match.advice = adviceFor(miss);
    }
    part.audited = true;
    return warnings;
}

}  // namespace joinlens::kylin
