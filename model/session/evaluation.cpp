#include "model/backends/memory/script_tables.h"
#include "model/session/analysis.h"
#include "model/session/file_notices.h"
#include "model/session/ksqldb_stages.h"

#include <fmt/core.h>

#include <set>

namespace joinlens {

namespace {

std::vector<std::string> unreadDataFiles(const Report& report, const Request& request)
{
    std::vector<std::string> paths;
    for (const FileProblem& problem : report.fileProblems) {
        if (std::ranges::find(request.files, problem.path, &DataFile::path) != request.files.end())
            paths.push_back(problem.path);
    }
    return paths;
}

class Evaluation {
public:
    Evaluation(Report& report, const Request& request, const Inputs& inputs, SqliteHost& engine)
        : m_report(report), m_request(request), m_inputs(inputs), m_engine(engine),
          m_unreadFiles(unreadDataFiles(report, request)),
          m_tables(engine, *report.script, inputs.data, request.generatedRows && !hasRecords(report), m_unreadFiles)
    {
    }

    void run()
    {
        if (m_report.script->dialect == ksqldbDialect())
            runRecords();
        else
            runStatements();
        listSources();
    }

    SourceRange current() const { return m_current; }

private:
    // Every query runs from the start, and plain SQL then sees what the sources hold at the end.
    void runRecords()
    {
        m_filledBy = replayRecords(m_report, m_tables, m_engine, m_request.maxRows);
        // On one key, SQL pairs every record with every other before it looks at the window.
        constexpr std::size_t mostBesideSql = 5000;
        const bool withSql = !m_request.replaying || m_report.focus || m_report.replay->events.size() <= mostBesideSql;
        for (std::size_t i = 0; i < m_report.queries.size(); ++i) {
            QueryReport& query = m_report.queries[i];
            m_current = query.statement->range;
            query.generatedRows = m_tables.generated();
            if (!withSql || query.statement->hasErrors || m_report.focus.value_or(i) != i)
                continue;
            runQuery(query);
            compareReplay(m_report, query);
        }
    }

    void runStatements()
    {
        const std::optional<std::size_t> focus = m_report.focus;
        std::size_t next = 0;
        for (const BoundStatement& statement : m_report.script->statements) {
            m_engine.progress().check();
            m_current = statement.range;
            QueryReport* query = statement.holdsSelect ? &m_report.queries[next++] : nullptr;
            const bool changes = statement.load || statement.role == StatementRole::Change;
            const bool needed = changes && (!focus || next <= *focus + 1);
            if (query && !statement.hasErrors && (!focus || next == *focus + 1 || needed))
                runQuery(*query);
            m_tables.follow(statement, query && query->evidence ? &query->evidence->run : nullptr,
                            query ? query->diagnostics : m_report.general);
            if (statement.load)
                m_filledBy[statement.load->table] = query ? SourceOrigin::Query : SourceOrigin::Typed;
        }
    }

    void runQuery(QueryReport& query)
    {
        query.evidence = gatherEvidence(m_engine, query.query(), m_tables.reader(), m_request.maxRows);
        query.generatedRows = m_tables.generated() && !query.evidence->tables.empty();
        if (const std::optional<Diagnostic>& error = query.evidence->run.error) {
            std::erase_if(query.diagnostics, [&error](const Diagnostic& other) {
                return other.code == "inferred-table" && error->code == "unknown-table";
            });
            if (std::ranges::find(query.diagnostics, error->message, &Diagnostic::message) == query.diagnostics.end())
                query.diagnostics.emplace_back(*error).severity =
                    query.replay && m_request.replaying ? Severity::Info : Severity::Error;
        }
        append(query.diagnostics, query.evidence->run.notices);
        if (query.generatedRows) {
            const SourceRange start{query.statement->range.begin, query.statement->range.begin};
            query.diagnostics.push_back({"generated-rows", Severity::Info,
                                         "The script has no data, so its rows are generated to fit the conditions.",
                                         start});
        }
        Evaluator evaluator = query.evidence->evaluator(m_engine, query.query());
        try {
            updateFindings(query, query.generatedRows ? nullptr : &evaluator);
        } catch (const SqlError&) {
            updateFindings(query, nullptr);
        }
    }

    void listSources()
    {
        const Catalog& catalog = m_report.script->catalog;
        const std::set<TableId> used = tablesInUse(m_report);
        for (const TableId id : catalog.ids()) {
            const Table& table = catalog[id];
            const bool inScript = table.origin == TableOrigin::Script || table.dataSource || table.declaredIn;
            const bool unreadSink = m_report.replay && m_filledBy.contains(id) && m_filledBy[id] == SourceOrigin::Query
                                    && !used.contains(id);
            if (table.view || unreadSink || (!used.contains(id) && (!inScript || table.visibleUntil != INT_MAX)))
                continue;
            SourceReport source;
            source.table = id;
            source.inserted = m_tables.originsOf(id);
            if (table.dataSource) {
                const DataTable& file = *m_inputs.data[*table.dataSource];
                if (contains(m_unreadFiles, file.path()))
                    continue;
                source.origin = SourceOrigin::File;
                source.path = file.path();
                source.size = file.size();
                source.hasOptions = file.hasOptions();
            } else if (m_filledBy.contains(id)) {
                source.origin = m_filledBy[id];
            } else if (m_tables.generated() && used.contains(id)) {
                source.origin = SourceOrigin::Generated;
            } else if (table.declaredIn) {
                source.origin = table.storedQuery ? SourceOrigin::File : SourceOrigin::Empty;
                source.path = table.declaredIn->path;
            }
            try {
                if (m_tables.isAtHand(id) || contains(m_request.openTables, table.name))
                    source.size = (source.rows = m_tables.wholeRowsOf(id))->size;
            } catch (const SqlError& error) {
                if (!used.contains(id))
                    m_report.general.push_back(error.diagnostic());
            }
            m_report.sources.push_back(std::move(source));
        }
    }

    Report& m_report;
    const Request& m_request;
    const Inputs& m_inputs;
    SqliteHost& m_engine;
    std::vector<std::string> m_unreadFiles;
    ScriptTables m_tables;
    std::map<TableId, SourceOrigin> m_filledBy;
    SourceRange m_current;
};

}  // namespace

void evaluate(Report& report, const Request& request, const Inputs& inputs, SqliteHost& engine)
{
    report.evaluated = true;
    report.focus = request.focus ? report.queryAt(*request.focus) : std::nullopt;
    std::optional<Evaluation> evaluation;
    const auto stop = [&](const char* code, const std::string& message) {
        report.general.push_back({code, Severity::Error, message, evaluation ? evaluation->current() : SourceRange()});
    };
    try {
        evaluation.emplace(report, request, inputs, engine).run();
    } catch (const Interrupted&) {
        if (engine.progress().cancelled())
            throw;
        stop("timeout", "This statement did not finish within the time limit.");
    } catch (const std::bad_alloc&) {
        stop("out-of-memory",
             fmt::format(
                 "This statement needs more than {} MB of memory. Look for a recursion that has no end or a join "
                 "that has no condition, or raise the limit with --max-memory.",
                 withThousands(static_cast<std::int64_t>(engine.maxMemory() >> 20U))));
    } catch (const SqlError& error) {
        report.general.push_back(error.diagnostic());
    } catch (const FileError& error) {
        report.fileProblems.push_back({"", error.what()});
    }
}

}  // namespace joinlens
