// Verdicts on two queries. They may take long, and throw `Interrupted`.

#pragma once

#include "model/compare/compare.h"
#include "model/session/document_content.h"
#include "model/session/report.h"

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace joinlens {

struct ScriptComparison {
    Comparison comparison;
    std::array<Diagnostics, 2> errors;  // Of each script.
};

/// The two scripts' last queries. `outside` are the tables of the document's files. A table that only one of the
/// scripts declares counts for both.
ScriptComparison compareScripts(const DocumentContent& first, const std::string& second, std::vector<Table> outside,
                                const Progress& progress, std::array<std::string_view, 2> names = {});

/// Adds how the two scripts' results differ in the report's engine, or why that is not known. Rows that differ there
/// make the verdict "different".
void compareOnServer(Comparison& comparison, const Report& report, const std::string& first, const std::string& second,
                     const Progress& progress);

/// The query against itself with one join made INNER.
Comparison compareWithInnerJoin(const QueryReport& query, JoinId join, const Progress& progress);
/// Those of its files, as `compareScripts` takes them.
std::vector<Table> outsideTablesOf(const Report& report);

}  // namespace joinlens
