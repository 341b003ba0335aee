// What the text, the window and the picture say of a comparison.

#pragma once

#include "model/present/tree.h"
#include "model/session/comparisons.h"

#include <optional>
#include <string>
#include <vector>

namespace joinlens {

struct Headline {
    Badge badge;
    std::string title;
};

/// Of the verdict for any data.
Headline headlineOf(const Comparison& comparison);
/// Of the rows of the user's data.
Headline headlineOf(const DataComparison& data);
/// The counts, the columns that changed, where the two part, and what to bear in mind. No value of the data is in it.
std::vector<std::string> sentencesOn(const DataComparison& data);
/// Which queries are compared, if a script has more than one. Else empty.
std::string sentenceOnScope(const ScriptComparison& compared);
/// Whether they are not compared on the data for a reason that the verdict does not give too.
bool needsOwnWordsForNoData(const Comparison& comparison);
/// "3 changed, 1 lost, 4 gained"
std::string differenceCounts(const DataComparison& data);
/// "It assumes that orders.id is unique." Empty if it assumes nothing.
std::string assumptionsOf(const Proof& proof);

/// Where the rows of one of the two go another way than the other's.
std::optional<Step> partingIn(const ScriptComparison& compared, std::size_t side);
/// One query's tree, with that place marked, and without the numbers of findings. The script must have a query.
Tree comparedTree(const ScriptComparison& compared, std::size_t side, TreeOptions options = {});

}  // namespace joinlens
