#pragma once

#include "model/run/suggestions.h"
#include "model/session/report.h"

namespace joinlens {

/// The line and the column of an offset in the script.
using PlaceFinder = std::function<Place(int offset)>;

struct OutputOptions {
    std::string scriptName;
    Count rowLimit = 1000;  // For each table that is listed. Counts always cover all rows.
    bool replay = false;    // Lists an engine's output records.
    /// If the script was made from another text, the places in that.
    PlaceFinder placeInSource = {};

    /// The script must outlive it.
    PlaceFinder placesIn(const std::string& script) const;
};

/// See docs/command-line.md for the fields.
std::string jsonOf(const Report& report, const OutputOptions& options);
std::string jsonOf(const std::vector<Suggestion>& suggestions);

std::string textOf(const Report& report, const OutputOptions& options);
std::string textOf(const std::vector<Suggestion>& suggestions);
/// One line each, as `file:line:column: severity: message`, with their fixes.
std::string diagnosticsText(const Report& report, const OutputOptions& options);
std::string diagnosticLine(const Diagnostic& diagnostic, const std::string& file, Place place);

std::string_view severityName(Severity severity);
/// "2 joins · 1 acts as INNER · 1 of 2 models matches"
std::string summaryOf(const QueryReport& query);

}  // namespace joinlens
