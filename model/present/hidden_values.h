#pragma once

#include "model/session/report.h"

#include <string>

namespace joinlens {

/// What one of the query's errors or warnings says, in words that quote nothing from the data.
std::string wordsWithoutValues(const QueryReport& query, const Diagnostic& diagnostic);
/// Those of its fixes that quote none, with previews that say only whether a total changes.
std::vector<Fix> fixesWithoutValues(const QueryReport& query, const Diagnostic& diagnostic);

}  // namespace joinlens
