#pragma once

#include "model/present/grid.h"

namespace joinlens {

struct OutputOptions {
    std::string scriptName;
    std::size_t rowLimit = 1000;  // For each table that is listed. Counts always cover all rows.
    bool replay = false;          // Lists ksqlDB's output records.
};

/// See docs/command-line.md for the fields.
std::string jsonOf(const Report& report, const OutputOptions& options);
std::string jsonOf(const Comparison& comparison);

std::string textOf(const Report& report, const OutputOptions& options);
std::string textOf(const Comparison& comparison);
/// The test runner's `output.json`: the records of every query that writes to a topic.
std::string testRunnerOutputs(const Report& report);
/// Each record with what it emitted and why, and how that differs from plain SQL.
std::string replayText(const QueryReport& query, std::size_t limit);
/// The models that match the query either way, and the nearest of the others.
std::string modelsText(const Report& report, const QueryReport& query);
/// The grid of queries against models. Empty unless there are several queries, and a model.
std::string workloadText(const Report& report);
std::string tableText(const Grid& grid, std::size_t limit);
/// One line each, as `file:line:column: severity: message`, with their fixes.
std::string diagnosticsText(const Report& report, const std::string& scriptName);

struct DelimitedOptions {
    char separator = ',';
    bool header = true;
    bool guardFormulas = true;  // Text that a spreadsheet would run gets a leading apostrophe.
    SharedRows rows = {};
    std::vector<std::size_t> columns = {};  // All, if empty.
};

/// Throws `Interrupted`.
std::string delimitedText(const Grid& grid, const DelimitedOptions& options, const Progress& progress);

std::string_view severityName(Severity severity);
/// "2 joins · 1 acts as INNER · 1 of 2 models matches"
std::string summaryOf(const Report& report, const QueryReport& query);

}  // namespace joinlens
