#pragma once

#include "model/backends/memory/evidence.h"
#include "model/ksqldb/differences.h"
#include "model/kylin/match.h"
#include "model/nulls/effective_joins.h"

namespace joinlens {

/// A `-- note:` comment.
struct Note {
    std::string text;
    std::string table;  // From `-- note(table):`
    SourceRange range;
    SourceRange line;  // The one that it is about.
};

/// One statement that holds a SELECT.
struct QueryReport {
    std::shared_ptr<const BoundScript> script;
    const BoundStatement* statement = nullptr;
    JoinVerdicts verdicts;
    std::optional<ksqldb::Plan> ksqldb;
    std::shared_ptr<const kylin::Contexts> contexts;  // Null if there is no model.
    std::vector<kylin::Match> matches;
    bool audited = false;
    std::shared_ptr<const Evidence> evidence;                        // Null if it was not run.
    std::shared_ptr<const ksqldb::QueryReplay> replay;               // Null unless ksqlDB accepts it.
    std::shared_ptr<const std::vector<ksqldb::ComparedRow>> beside;  // Null unless it also ran as plain SQL.
    bool generatedRows = false;
    Diagnostics diagnostics;  // All that concern it, in text order.
    std::vector<Note> notes;

    const BoundQuery& query() const { return *statement->query; }
    const JoinRun* ran(JoinId id) const { return evidence ? evidence->join(id) : nullptr; }
    SharedTable result() const { return evidence ? evidence->run.blocks[query().root].result : nullptr; }
    std::optional<std::size_t> rowCount(Step step) const
    {
        return evidence ? rowCountAt(evidence->run, step) : std::nullopt;
    }
};

enum class SourceOrigin { Typed, Records, File, Generated, Query, Empty };

struct SourceReport {
    TableId table{};
    SourceOrigin origin = SourceOrigin::Empty;
    std::string path;
    bool hasOptions = false;
    std::optional<std::size_t> size;
    SharedTable rows;                          // Null until they are read.
    std::vector<const InsertedRow*> inserted;  // Where each row stands in the script, if all do.
};

struct FileProblem {
    std::string path;
    std::string message;
    bool ambiguous = false;
    bool model = false;
    std::optional<std::size_t> writtenModel = {};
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
    std::shared_ptr<const std::vector<kylin::Model>> models;
    kylin::Settings settings;
    std::shared_ptr<const ksqldb::EventFile> eventFile;
    std::shared_ptr<const ksqldb::Replay> replay;
    std::vector<FileProblem> fileProblems;
    std::vector<FileNotice> fileNotices;  // They are among the general diagnostics too.
    bool evaluated = false;
    std::optional<std::size_t> focus;  // The query that was run, if not all were.

    /// All of them, in text order.
    Diagnostics diagnostics() const;
    /// The query that holds the offset; else the next one; else the last. Nothing if there is none.
    std::optional<std::size_t> queryAt(int offset) const;
};

/// A query, which keeps its report alive.
using SharedQuery = std::shared_ptr<const QueryReport>;

/// "typed in", "generated", "orders.csv"
std::string originText(const Report& report, const SourceReport& source);

}  // namespace joinlens
