#include "model/backends/pushdown/server_tables.h"
#include "model/session/engine_parts.h"
#include "model/session/stages.h"

#include <algorithm>
#include <set>

namespace joinlens {

namespace {

class SourceLister {
public:
    SourceLister(Report& report, const Job& job, Backend& backend, const SourceOrigins& filledBy)
        : m_report(report), m_catalog(report.script->catalog), m_job(job), m_backend(backend), m_filledBy(filledBy),
          m_used(report.tablesInUse()), m_unreadFiles(unreadDataFiles(report, job))
    {
    }

    void run()
    {
        for (const TableId id : m_catalog.ids()) {
            if (!isListed(id))
                continue;
            SourceReport source = described(id);
            try {
                addRows(source);
            } catch (const SqlError& error) {
                // A query that reads the table has this error already.
                if (!m_used.contains(id) || m_job.inputs.server)
                    m_report.general.push_back(error.diagnostic());
            }
            m_report.sources.push_back(std::move(source));
        }
    }

private:
    bool isListed(TableId id) const
    {
        const Table& table = m_catalog[id];
        if (m_job.inputs.server)
            return pushdown::serverTableOf(m_catalog, id) && table.visibleUntil == INT_MAX;
        if (table.view || (table.dataSource && contains(m_unreadFiles, m_job.inputs.data[*table.dataSource]->path())))
            return false;
        if (m_used.contains(id))
            return true;
        const bool isSink = ksqldbPart(m_report) && m_filledBy.contains(id) && m_filledBy.at(id) == SourceOrigin::Query;
        const bool isDeclared = table.origin == TableOrigin::Script || table.dataSource || table.declaredIn;
        return isDeclared && !isSink && table.visibleUntil == INT_MAX;
    }

    bool isOwnFile(const std::string& path) const
    {
        const DocumentContent& content = m_job.request.content;
        return content.dbt.manifest.empty()
               || std::ranges::find(content.files, path, &DataFile::path) != content.files.end();
    }

    std::optional<Count> countedRows(TableId table) const
    {
        for (const QueryReport& query : m_report.queries) {
            for (const RelationId id : query.query().relations.ids()) {
                if (query.query()[id].isTable() && query.query()[id].table == table && query.rowCount(id))
                    return query.rowCount(id);
            }
        }
        return std::nullopt;
    }

    SourceReport described(TableId id) const
    {
        const Table& table = m_catalog[id];
        if (m_job.inputs.server)
            return {.table = id,
                    .origin = SourceOrigin::Server,
                    .path = table.dataSource ? m_job.inputs.data[*table.dataSource]->path() : "",
                    .size = countedRows(id)};
        if (table.dataSource) {
            const DataTable& file = *m_job.inputs.data[*table.dataSource];
            return {.table = id,
                    .origin = SourceOrigin::File,
                    .path = file.path(),
                    .hasOptions = file.hasOptions() && isOwnFile(file.path()),
                    .ofProject = !isOwnFile(file.path()),
                    .size = file.size()};
        }
        if (m_filledBy.contains(id))
            return {.table = id, .origin = m_filledBy.at(id)};
        if (m_backend.generatesRows() && m_used.contains(id))
            return {.table = id, .origin = SourceOrigin::Generated};
        if (table.declaredIn)
            return {.table = id,
                    .origin = table.storedQuery ? SourceOrigin::File : SourceOrigin::Empty,
                    .path = table.declaredIn->path};
        return {.table = id};
    }

    void addRows(SourceReport& source) const
    {
        constexpr Count mostEditable = 1000;
        const Table& table = m_catalog[source.table];
        const Fetch fetch = contains(m_job.request.openTables, table.name) ? Fetch::Always : Fetch::IfAtHand;
        source.rows = listingOf(m_backend.contents(source.table, fetch), m_job.progress);
        if (!source.rows)
            return;
        source.size = source.rows.size();
        if (source.rows.size() > mostEditable || source.origin == SourceOrigin::Server)
            return;

        std::vector<const InsertedRow*> places = m_backend.originsOf(source.table);
        const bool standsInScript = table.origin == TableOrigin::Script
                                    && (source.origin == SourceOrigin::Typed || source.origin == SourceOrigin::Empty)
                                    && places.size() == source.rows.size();
        if (standsInScript || source.origin == SourceOrigin::Generated)
            source.editable =
                std::make_shared<const EditableRows>(EditableRows{m_backend.rowsOf(source.table), std::move(places)});
    }

    Report& m_report;
    const Catalog& m_catalog;
    const Job& m_job;
    Backend& m_backend;
    const SourceOrigins& m_filledBy;
    std::set<TableId> m_used;
    std::vector<std::string> m_unreadFiles;
};

}  // namespace

std::vector<std::string> unreadDataFiles(const Report& report, const Job& job)
{
    const std::vector<DataFile>& files = job.request.content.files;
    std::vector<std::string> paths;
    for (const FileProblem& problem : report.fileProblems) {
        if (std::ranges::find(files, problem.path, &DataFile::path) != files.end())
            paths.push_back(problem.path);
    }
    return paths;
}

void listSources(Report& report, const Job& job, Backend& backend, const SourceOrigins& filledBy)
{
    SourceLister(report, job, backend, filledBy).run();
}

}  // namespace joinlens
