#pragma once

#include "model/backends/memory/evidence.h"
#include "model/nulls/effective_joins.h"

namespace joinlens {

/// What the rules look at.
struct FindingInput {
    const BoundQuery& query;
    const Catalog& catalog;
    const JoinVerdicts& verdicts;
    // Both null unless the query ran on the user's own data. Generated rows never lead to a warning.
    const Evidence* evidence = nullptr;
    Evaluator* evaluator = nullptr;

    const JoinRun* ran(JoinId id) const { return evidence ? evidence->join(id) : nullptr; }
};

/// In text order. Their fixes have not been vetted.
Diagnostics findingsFor(const FindingInput& input);

// One file for each.
void findReducedOuterJoins(const FindingInput& input, Diagnostics& found);
void findPreservedSideFilters(const FindingInput& input, Diagnostics& found);
void findMissingConditions(const FindingInput& input, Diagnostics& found);
void findNaturalJoins(const FindingInput& input, Diagnostics& found);
void findSplitKeys(const FindingInput& input, Diagnostics& found);
void findTypeMismatches(const FindingInput& input, Diagnostics& found);
void findKeysWrittenDifferently(const FindingInput& input, Diagnostics& found);
void findUngroupedColumns(const FindingInput& input, Diagnostics& found);
// These need the evidence.
void findFanOuts(const FindingInput& input, Diagnostics& found);
void findNullKeys(const FindingInput& input, Diagnostics& found);
void findNearMisses(const FindingInput& input, Diagnostics& found);
void findNotInNulls(const FindingInput& input, Diagnostics& found);

/// "Bo, Cy and 3 more"
std::string exampleRows(const BoundQuery& query, const RowSet& set, const RowNumbers& rows);
/// "927,564", "12.5"
std::string amountText(const Value& amount);

}  // namespace joinlens
