#pragma once

#include "model/findings/finding.h"
#include "model/run/summary.h"
#include "model/session/notes.h"
#include "model/session/server.h"
#include "model/sql/detect_dialect.h"

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace joinlens {

/// One statement that holds a SELECT.
struct QueryReport {
    std::shared_ptr<const BoundScript> script;
    const BoundStatement* statement = nullptr;
    JoinVerdicts verdicts;
    Diagnostics diagnostics;  // All that concern it, in text order.
    std::vector<Note> notes;
    Attachments engineParts;

    // Both null if it was not run.
    std::shared_ptr<const RunSummary> summary;
    SharedRun run;  // For asking more, off the UI thread.
    bool generatedRows = false;

    const BoundQuery& query() const { return *statement->query; }
    /// Null if the join was not run.
    const JoinSummary* ran(JoinId id) const;
    std::optional<Count> rowCount(Step step) const;
    Listing result() const { return summary ? summary->result : Listing(); }
    /// Of its SUMs.
    std::span<const Total> totals() const;
    /// Those, and then those of its COUNTs.
    std::vector<Total> allTotals() const;
};

/// One of the summary's IN and EXISTS tests, as a query of which only that join was run.
QueryReport subqueryReport(const QueryReport& query, StageId stage);

enum class SourceOrigin { Typed, Records, File, Generated, Query, Empty, Server };

/// All rows of a small table that stands in the script, or can be put there.
struct EditableRows {
    std::vector<Row> rows;
    std::vector<const InsertedRow*> places;  // Empty if they are generated.
};

struct SourceReport {
    TableId table{};
    SourceOrigin origin = SourceOrigin::Empty;
    std::string path = {};
    bool hasOptions = false;
    bool ofProject = false;  // Its file comes with a dbt project, and is none of the document's own.
    std::optional<Count> size = {};
    Listing rows = {};  // Empty until they are read.
    std::shared_ptr<const EditableRows> editable = {};
};

struct FileProblem {
    std::string path;
    std::string message;
    bool ambiguous = false;
    bool inEnginePart = false;  // An engine's part of the report has it too, and is where it is shown.
};

/// A guess about a data file, or something in it that is left out.
struct FileNotice {
    std::string path;
    std::string message;

    bool operator==(const FileNotice&) const = default;
};

/// The one immutable value that the window, the command line and exports all show.
struct Report {
    std::shared_ptr<const BoundScript> script;
    std::vector<QueryReport> queries;
    Diagnostics general;  // Those that concern no query.
    std::vector<SourceReport> sources;
    std::vector<FileProblem> fileProblems;
    std::vector<FileNotice> fileNotices;  // They are among the general diagnostics too.
    Attachments engineParts;
    /// Another dialect that the script may be meant for, unless one was chosen or detected.
    std::optional<DialectSign> dialectHint;
    /// The first word that spoke for the dialect, if that was detected.
    std::optional<SourceRange> detectedBy;
    std::optional<ServerReport> server;  // If an engine does the counting.
    bool evaluated = false;
    std::optional<std::size_t> focus;  // The query that was run, if not all were.

    /// All of them, in text order.
    Diagnostics diagnostics() const;
    /// The query that holds the offset; else the next one; else the last. Nothing if there is none.
    std::optional<std::size_t> queryAt(int offset) const;
    /// The tables that some query reads.
    std::set<TableId> tablesInUse() const;
    /// The messages of its file notices, by path.
    std::map<std::string, std::vector<std::string>> noticesByFile() const;
};

using SharedReport = std::shared_ptr<const Report>;
/// A query, which keeps its report alive.
using SharedQuery = std::shared_ptr<const QueryReport>;

/// Whether an engine has the table's rows.
bool isOnServer(const Catalog& catalog, TableId table);
/// Of a document with nothing in it.
SharedReport emptyReport();
/// "typed in", "generated", "orders.csv"
std::string originText(const Report& report, const SourceReport& source);

}  // namespace joinlens
