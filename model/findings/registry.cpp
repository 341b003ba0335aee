#include "model/findings/registry.h"

#include <fmt/core.h>

namespace joinlens {

extern const FindingRule outerJoinReduced;
extern const FindingRule onFiltersPreservedSide;
extern const FindingRule missingJoinCondition;
extern const FindingRule naturalJoin;
extern const FindingRule fullJoinSplitsKey;
extern const FindingRule keyTypeMismatch;
extern const FindingRule textComparedAsNumber;
extern const FindingRule keysWrittenDifferently;
extern const FindingRule ungroupedColumn;
extern const FindingRule fanOutInflatesTotal;
extern const FindingRule nullKey;
extern const FindingRule nearMissKeys;
extern const FindingRule notInNull;

const std::vector<const FindingRule*>& findingRules()
{
    // Findings at one place come in this order.
    static const std::vector<const FindingRule*> all{
        &outerJoinReduced,
        &onFiltersPreservedSide,
        &missingJoinCondition,
        &naturalJoin,
        &fullJoinSplitsKey,
        &keyTypeMismatch,
        &textComparedAsNumber,
        &keysWrittenDifferently,
        &ungroupedColumn,
        &fanOutInflatesTotal,
        &nullKey,
        &nearMissKeys,
        &notInNull,
    };
    return all;
}

namespace {

void apply(const FindingRule& rule, FindingInput input, Diagnostics& found)
{
    if (rule.needsRun && !input.run)
        return;
    Findings findings;
    try {
        findings = rule.find(input);
    } catch (const SqlError& error) {
        if (!input.run)
            throw;
        found.push_back({"not-checked", Severity::Info,
                         fmt::format("The check {} could not look at the data. {}", rule.kind.code, error.what()),
                         error.diagnostic().range});
        input.run = nullptr;
        apply(rule, input, found);
    }
    const Wording wording(input.query, DataValues::Shown);
    for (Finding& finding : findings) {
        std::string message = finding.facts(wording);
        found.push_back({.code = std::string(rule.kind.code),
                         .severity = finding.severity,
                         .message = std::move(message),
                         .range = finding.range,
                         .fixes = std::move(finding.fixes),
                         .facts = std::move(finding.facts)});
    }
}

}  // namespace

Diagnostics findingsFor(const FindingInput& input)
{
    Diagnostics found;
    for (const FindingRule* rule : findingRules())
        apply(*rule, input, found);
    sortByPlace(found);
    return found;
}

}  // namespace joinlens
