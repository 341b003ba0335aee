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
    std::array<Diagnostics, 2> errors;  // Of each script. With any, there is no verdict.
    /// Of each script. They have counts once the queries are compared on data.
    std::array<SharedReport, 2> reports = {};

    bool hasErrors() const;
    /// They take the place of the verdict.
    void setErrors(std::array<Diagnostics, 2> found);
    /// The script must have one.
    const QueryReport& query(std::size_t side) const { return reports.at(side)->queries.back(); }
};

/// The two scripts' last queries. `outside` are the tables of the document's files. A table that only one of the
/// scripts declares counts for both.
ScriptComparison compareScripts(const DocumentContent& first, const std::string& second, std::vector<Table> outside,
                                const Progress& progress, std::array<std::string_view, 2> names = {});

/// The query against itself with one join made INNER.
Comparison compareWithInnerJoin(const QueryReport& query, JoinId join, const Progress& progress);
/// Those of its files, as `compareScripts` takes them.
std::vector<Table> outsideTablesOf(const Report& report);

}  // namespace joinlens
