#pragma once

#include "model/base/text.h"
#include "model/compare/compare.h"
#include "model/import/data_files.h"
#include "model/kylin/model_files.h"
#include "model/session/report.h"
#include "model/session/request.h"

namespace joinlens {

/// What a request's files hold.
struct Inputs {
    DataTables data;
    std::vector<Table> tables;  // Those of the data, then of the schemas, then of the models.
    std::shared_ptr<const std::vector<kylin::Model>> models = std::make_shared<std::vector<kylin::Model>>();
    std::shared_ptr<const ksqldb::EventFile> events;
    std::vector<FileProblem> problems;
    std::vector<FileNotice> fileNotices;
    Diagnostics notices;
};

/// Reads the files that requests name, and keeps them for as long as they stay the same. For one thread at a time.
class InputCache {
public:
    /// A bad file becomes a problem, and the others are still read. Throws `Interrupted`.
    Inputs load(const Request& request, const Progress& progress);

private:
    DataFileCache m_files;
    std::pair<std::string, std::shared_ptr<const ksqldb::EventFile>> m_events;  // With a stamp.
    std::pair<std::string, std::shared_ptr<const kylin::ModelFiles>> m_models;
};

// The stages of a report. Each throws `Interrupted` when the engine's progress says so.

/// What can be said without running anything. Its fixes are not vetted yet.
Report analyze(const Request& request, const Inputs& inputs, SqliteHost& engine);
/// Adds rows, counts and findings about the data. A timeout becomes an error; only cancelling throws.
void evaluate(Report& report, const Request& request, const Inputs& inputs, SqliteHost& engine);
/// Says whether Kylin's models would give the queries' results, and what would make a miss match.
/// With `focusOnly`, the others are left for a later call. False if there was nothing to do.
bool auditModels(Report& report, const Inputs& inputs, SqliteHost& engine, bool focusOnly = false);
/// Withholds each fix that would bring a new error, and says if one changes a key or loses a model match.
void vetFixes(Report& report, const Request& request, const Inputs& inputs, SqliteHost& engine);
/// Runs the fixes of the queries that were run, and notes their rows and totals before and after.
/// False if there were none.
bool previewFixes(Report& report, const Request& request, const Inputs& inputs, SqliteHost& engine);

/// All of the stages but the previews.
Report fullReport(const Request& request, const Inputs& inputs, SqliteHost& engine);

/// The two scripts' last queries. A table that only one of them declares counts for both.
struct ScriptComparison {
    Comparison comparison;
    std::array<Report, 2> reports;
};
ScriptComparison compareScripts(const Request& first, const std::string& second, const Inputs& inputs,
                                SqliteHost& engine, std::array<std::string_view, 2> names = {});

}  // namespace joinlens
