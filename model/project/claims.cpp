#include "model/project/claims.h"

#include "model/query/walk.h"
#include "model/session/engine_parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cassert>

namespace joinlens {

namespace {

using Facts = std::vector<std::string>;

Facts rowCount(const Report& /*report*/, const QueryReport& query)
{
    return query.result() ? Facts{std::to_string(query.result().size())} : Facts();
}

Facts resultRows(const Report& /*report*/, const QueryReport& query)
{
    Facts rows;
    if (!query.result())
        return rows;
    for (const Row& row : valuesOf(*query.result().grid, Progress())) {
        std::vector<std::string> cells;
        for (const Value& value : row)
            cells.push_back(displayText(value.view(), TypeKind::Unknown));
        rows.push_back(joined(cells, " "));
    }
    return rows;
}

Facts joinCounts(const Report& /*report*/, const QueryReport& query)
{
    Facts facts;
    for (const JoinId id : joinsInTextOrder(query.query())) {
        if (const JoinSummary* ran = query.ran(id))
            facts.push_back(fmt::format("{}/{}/{}", ran->counts.left.unmatched, ran->counts.matchedPairs,
                                        ran->counts.right.unmatched));
    }
    return facts;
}

Facts effectiveTypes(const Report& /*report*/, const QueryReport& query)
{
    Facts facts;
    for (const JoinId id : joinsInTextOrder(query.query()))
        facts.emplace_back(joinKindName(query.verdicts[id].effective));
    return facts;
}

template <Severity Wanted>
Facts codes(const Report& report, const QueryReport& /*query*/)
{
    Facts facts;
    for (const Diagnostic& diagnostic : report.diagnostics()) {
        if (diagnostic.severity == Wanted)
            appendOnce(facts, diagnostic.code);
    }
    return facts;
}

Facts keyColumns(const Report& /*report*/, const QueryReport& query)
{
    return ksqldbPart(query) ? ksqldbPart(query)->plan.keyColumns : Facts();
}

Facts outputCount(const Report& /*report*/, const QueryReport& query)
{
    return replayedPart(query) ? Facts{std::to_string(replayedPart(query)->replay->outputs.size())} : Facts();
}

Facts earlyCount(const Report& /*report*/, const QueryReport& query)
{
    const ksqldb::QueryPart* part = replayedPart(query);
    if (!part)
        return {};
    return {std::to_string(
        std::ranges::count(part->replay->notes, ksqldb::Outcome::EarlyUnmatched, &ksqldb::Note::outcome))};
}

template <std::string_view (*VerdictOf)(const kylin::Match&)>
Facts verdicts(const Report& /*report*/, const QueryReport& query)
{
    Facts facts;
    if (const kylin::QueryPart* part = kylinPart(query)) {
        for (const kylin::Match& match : part->matches)
            facts.emplace_back(VerdictOf(match));
    }
    return facts;
}

struct Aspect {
    std::string_view name;
    std::string_view words;
    Facts (*facts)(const Report&, const QueryReport&);
};

constexpr std::array<Aspect, 11> aspects{{
    {"rows", "the number of rows", rowCount},
    {"result", "the result", resultRows},
    {"counts", "the counts", joinCounts},
    {"effective", "the effective types", effectiveTypes},
    {"warnings", "the warnings", codes<Severity::Warning>},
    {"errors", "the errors", codes<Severity::Error>},
    {"key", "the key", keyColumns},
    {"outputs", "the number of output records", outputCount},
    {"early", "the number of early unmatched records", earlyCount},
    {"match", "Kylin's verdict", verdicts<kylin::matchVerdict>},
    {"results", "the audit", verdicts<kylin::resultsVerdict>},
}};

const Aspect& aspectNamed(std::string_view name)
{
    const auto found = std::ranges::find(aspects, name, &Aspect::name);
    assert(found != aspects.end());
    return *found;
}

}  // namespace

const std::vector<std::string>& claimAspects()
{
    static const std::vector<std::string> names = [] {
        std::vector<std::string> all;
        for (const Aspect& aspect : aspects)
            all.emplace_back(aspect.name);
        return all;
    }();
    return names;
}

std::string_view aspectInWords(const std::string& aspect)
{
    return aspectNamed(aspect).words;
}

std::string factOf(const Report& report, const std::string& aspect)
{
    const Facts facts = aspectNamed(aspect).facts(report, report.queries.back());
    return facts.empty() ? "none" : joined(facts, ", ");
}

}  // namespace joinlens
