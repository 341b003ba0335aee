#include "model/base/text.h"
#include "model/findings/edits.h"
#include "model/findings/explanation.h"
#include "model/findings/findings.h"
#include "model/findings/join_edits.h"
#include "model/query/describe.h"
#include "model/query/walk.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

// The WHERE term of the join's own block that rejects the padded rows directly.
std::optional<ExprId> rejectingTerm(const Join& join, const JoinVerdict& verdict)
{
    const Reduction& reduction = verdict.reductions.front();
    const ProofStep& step = reduction.conclusion();
    const bool direct = verdict.reductions.size() == 1 && step.kind == ProofStep::Kind::FailsFilter
                        && step.filter == StageKind::Where && step.block == join.owner;
    return direct ? step.term : std::nullopt;
}

std::optional<Fix> keepPaddedRows(const BoundQuery& query, JoinId id, ExprId term, Side padded)
{
    std::optional<Fix> fix = query[id].kind == JoinKind::Full ? std::nullopt : moveIntoOn(query, id, term);
    if (fix)
        fix->effect = fmt::format("Changes the result: rows of {} with no such partner stay, padded with NULL.",
                                  describe(query, query[id].input(otherSide(padded))));
    return fix;
}

// Under a FULL JOIN, a test on one side's key is usually meant for the key of either.
std::optional<Fix> testEitherKey(const BoundQuery& query, JoinId id, ExprId term, Side padded)
{
    Fix fix{"Test the key of either side", {}, "Changes the result: rows that only the other side has stay too."};
    for (const JoinKey& key :
         query[id].kind == JoinKind::Full ? classifyTerms(query, id).keys : std::vector<JoinKey>()) {
        walk(query, term, [&](ExprId part) {
            const bool isKey = query.sameShape(part, key.on(padded)) && !query[part].implied;
            if (isKey)
                append(fix.edits,
                       edits::wrap(query, part, "COALESCE(", ", " + sqlOf(query, key.on(otherSide(padded))) + ")"));
            return !isKey;
        });
    }
    return fix.edits.empty() ? std::nullopt : std::optional(fix);
}

// The rows that the outer join was written to keep, and that the conclusion's step drops all the same.
std::string lostRows(const FindingInput& input, JoinId id, const Reduction& reduction)
{
    const JoinRun* run = input.ran(id);
    if (!run || !input.evidence->fates.contains(id))
        return {};
    const RowFates& fates = input.evidence->fates.at(id);
    const ProofStep& conclusion = reduction.conclusion();
    const auto isCause = [&](Step step) {
        const auto* stage = std::get_if<StageId>(&step);
        if (stage)
            return conclusion.term
                   && contains(input.evidence->run.blocks[stage->block].stages[stage->index].stage.terms,
                               *conclusion.term);
        return conclusion.kind == ProofStep::Kind::FailsJoin && step == Step(conclusion.join);
    };
    const auto cause = std::ranges::find_if(fates.steps, isCause) - fates.steps.begin();
    if (cause == std::ssize(fates.steps))
        return {};
    const Side kept = otherSide(reduction.padded);
    std::vector<int> furthest(run->side(kept).rows->size(), -1);
    for (std::size_t row = 0; row < fates.survived.size(); ++row) {
        if (const RowNumber source = run->rowsFrom(kept)[row]; source != noRow)
            furthest[source] = std::max<int>(furthest[source], fates.survived[row]);
    }
    RowNumbers lost = allRows(furthest.size());
    std::erase_if(lost, [&](RowNumber row) { return furthest[row] != cause; });
    if (lost.empty())
        return " On this data no row is lost by it.";
    return fmt::format(" It drops {} of {}: {}.", counted(lost.size(), "row"),
                       describe(input.query, input.query[id].input(kept)),
                       exampleRows(input.query, *run->side(kept).rows, lost));
}

}  // namespace

void findReducedOuterJoins(const FindingInput& input, Diagnostics& found)
{
    const BoundQuery& query = input.query;
    for (const JoinId id : query.joins.ids()) {
        const Join& join = query[id];
        const JoinVerdict& verdict = input.verdicts[id];
        if (verdict.reductions.empty())
            continue;
        const Reduction& reduction = verdict.reductions.front();
        // Rows that an aggregate merely skips are not lost, so that is no fault.
        const bool harmless = std::ranges::all_of(
            verdict.reductions, [](const Reduction& r) { return r.conclusion().kind >= ProofStep::Kind::Ignored; });
        Diagnostic finding{"outer-join-reduced", harmless ? Severity::Info : Severity::Warning,
                           fmt::format("{}, so the {} to {} acts as {}.{}", causeOf(query, reduction), joinTitle(join),
                                       describe(query, join.right), joinWithArticle(verdict.effective),
                                       lostRows(input, id, reduction)),
                           join.keywords};
        if (const std::optional<ExprId> term = rejectingTerm(join, verdict)) {
            for (const std::optional<Fix>& fix : {keepPaddedRows(query, id, *term, reduction.padded),
                                                  testEitherKey(query, id, *term, reduction.padded)}) {
                if (fix)
                    finding.fixes.push_back(*fix);
            }
        }
        if (const std::optional<Fix> fix = withJoinKind(query, id, verdict.effective))
            finding.fixes.emplace_back(*fix).effect = "The result stays the same.";
        found.push_back(std::move(finding));
    }
}

}  // namespace joinlens
