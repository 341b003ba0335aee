#include "model/session/inputs.h"

#include "model/import/likely_columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace joinlens {

namespace {

void addData(const LoadedFile& file, Inputs& inputs)
{
    for (const std::shared_ptr<DataTable>& table : file.tables) {
        const Table& definition = table->definition();
        const auto namesake = std::ranges::find_if(inputs.tables, [&definition](const Table& other) {
            return equalsIgnoringCase(other.name, definition.name)
                   && equalsIgnoringCase(other.database, definition.database);
        });
        if (namesake != inputs.tables.end()) {
            const std::string& other = inputs.data[namesake - inputs.tables.begin()]->path();
            throw FileError(table->path(),
                            fmt::format("its table {} has the same name as that of {}. Give one of them another name",
                                        definition.name, other));
        }
        inputs.tables.push_back(definition);
        inputs.tables.back().dataSource = inputs.data.size();
        inputs.data.push_back(table);
    }
}

// A schema's table takes the place of a file's table of that name, and the file still gives the rows.
void addDeclarations(std::vector<Table> declarations, Inputs& inputs)
{
    std::stable_partition(declarations.begin(), declarations.end(),
                          [](const Table& table) { return isDefaultDatabase(table.database); });
    std::set<std::size_t> declaredSources;
    for (Table& table : declarations) {
        const auto isItsData = [&](const Table& other) {
            return other.dataSource && !declaredSources.contains(*other.dataSource)
                   && equalsIgnoringCase(other.name, table.name)
                   && (!other.declaredIn || isDefaultDatabase(other.database)
                       || equalsIgnoringCase(other.database, table.database));
        };
        const auto isNamesake = [&table](const Table& other) {
            return equalsIgnoringCase(other.name, table.name) && equalsIgnoringCase(other.database, table.database);
        };
        if (const auto data = std::ranges::find_if(inputs.tables, isItsData); data != inputs.tables.end()) {
            table.dataSource = data->dataSource;
            table.storedQuery.reset();
            declaredSources.insert(table.dataSource.value_or(0));
            *data = std::move(table);
            continue;
        }
        const auto namesake = std::ranges::find_if(inputs.tables, isNamesake);
        if (namesake == inputs.tables.end()) {
            inputs.tables.push_back(std::move(table));
        } else if (!namesake->declaredIn || namesake->declaredIn->path != table.declaredIn->path) {
            const std::string& path = table.declaredIn->path;
            inputs.fileNotices.push_back(
                {path, fmt::format("{}: its {} is left out, since another file has one too.", path, table.name)});
        }
    }
}

}  // namespace

Inputs Inputs::within(const dbt::Scope& scope) const
{
    return {.data = scope.tables.data,
            .tables = scope.tables.definitions,
            .models = models,
            .events = events,
            .problems = problems,
            .fileNotices = fileNotices,
            .server = server,
            .projectNotices = projectNotices,
            .whyNoRows = scope.whyNoRows};
}

Inputs InputCache::load(const DocumentContent& content, const Progress& progress)
{
    Inputs inputs;
    loadData(content, inputs, progress);
    loadEvents(content.events, inputs);
    loadModels(content, inputs);
    try {
        loadProject(content, inputs, progress);
    } catch (const FileError& error) {
        inputs.problems.push_back({content.dbt.manifest, error.what()});
    }
    return inputs;
}

void InputCache::loadProject(const DocumentContent& content, Inputs& inputs, const Progress& progress)
{
    const std::string& path = content.dbt.manifest;
    if (path.empty()) {
        m_upstream.reset();
        m_project = {};
        return;
    }
    if (const std::string stamp = path + fileStamp(path); m_project.stamp != stamp) {
        progress.report("Reading " + fileName(path));
        m_project = {stamp, std::make_shared<const dbt::Project>(path)};
    }
    const dbt::Manifest& manifest = m_project.contents->manifest();
    const Dialect dialect = content.dialect.value_or(manifest.dialect);
    std::string stamp = fmt::format("{} {} {}", m_project.stamp, dialect->name, content.maxRows);
    for (const DataFile& file : content.files)
        stamp += fileStamp(file.path) + fileStamp(file.path + "-wal");
    if (!m_upstream || m_upstreamStamp != stamp || m_upstreamFiles != content.files || !m_upstream->isCurrent()) {
        m_upstream = std::make_unique<dbt::Upstream>(m_project.contents, dialect,
                                                     dbt::Tables{inputs.tables, inputs.data}, content.maxRows);
        m_upstreamStamp = stamp;
        m_upstreamFiles = content.files;
    }

    const std::optional<dbt::NodeId> model = manifest.findModel(content.dbt.model);
    const std::vector<dbt::Use> uses = dbt::usesOfScript(manifest, content.script, model, dialect);
    inputs = inputs.within(m_upstream->scopeOf(uses, model, progress));
    if (model)
        inputs.projectNotices = m_project.contents->noticesOn(*model);
    if (!manifest.dialectDoubt.empty() && dialect == manifest.dialect)
        inputs.projectNotices.push_back({"guessed-dialect", Severity::Info, manifest.dialectDoubt, {}});
    for (dbt::SeedNotice& notice : m_upstream->seedNotices(uses))
        inputs.fileNotices.push_back({std::move(notice.path), std::move(notice.message)});
}

void InputCache::loadData(const DocumentContent& content, Inputs& inputs, const Progress& progress)
{
    m_files.forgetAllBut(content.files);
    const DataFileCache::Needs needs{.maxMemory = m_maxMemory, .likelyColumns = columnsLikelyUsedBy(content.script)};
    m_files.readTogether(content.files, needs, progress);
    std::vector<Table> declarations;
    for (const DataFile& file : content.files) {
        try {
            const LoadedFile& loaded = m_files.load(file, needs, progress);
            addData(loaded, inputs);
            append(declarations, loaded.declarations);
            for (const std::string& notice : loaded.notices)
                inputs.fileNotices.push_back({file.path, notice});
        } catch (const FileError& error) {
            inputs.problems.push_back({file.path, error.what()});
        }
    }
    addDeclarations(std::move(declarations), inputs);
}

void InputCache::loadEvents(const std::string& path, Inputs& inputs)
{
    if (path.empty()) {
        m_events = {};
        return;
    }
    try {
        if (const std::string stamp = path + fileStamp(path); m_events.stamp != stamp)
            m_events = {stamp,
                        std::make_shared<const ksqldb::EventFile>(ksqldb::eventsFromJson(readTextFile(path), path))};
        inputs.events = m_events.contents;
    } catch (const FileError& error) {
        inputs.problems.push_back({path, error.what()});
    }
}

void InputCache::loadModels(const DocumentContent& content, Inputs& inputs)
{
    const std::string stamp = kylin::stampOf(content.models, content.writtenModels);
    if (!m_models.contents || m_models.stamp != stamp)
        m_models = {
            stamp, std::make_shared<const kylin::ModelFiles>(kylin::readModels(content.models, content.writtenModels))};
    inputs.models = m_models.contents;

    for (const Table& table : inputs.models->tables) {
        const auto hasItsOwn = [&table](const Table& other) {
            return (other.dataSource || other.declaredIn) && equalsIgnoringCase(other.name, table.name);
        };
        if (std::ranges::none_of(inputs.tables, hasItsOwn))
            inputs.tables.push_back(table);
    }
    for (const kylin::ModelProblem& problem : inputs.models->problems)
        inputs.problems.push_back({.path = problem.source, .message = problem.message, .inEnginePart = true});
}

}  // namespace joinlens
