#include "model/session/session.h"

#include <algorithm>
#include <fmt/core.h>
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

void addModels(const std::shared_ptr<const kylin::ModelFiles>& found, Inputs& inputs)
{
    inputs.models = {found, &found->models};
    for (const Table& table : found->tables) {
        const auto same = [&table](const Table& other) {
            return (other.dataSource || other.declaredIn) && equalsIgnoringCase(other.name, table.name);
        };
        if (std::ranges::none_of(inputs.tables, same))
            inputs.tables.push_back(table);
    }
    for (const kylin::ModelProblem& problem : found->problems)
        inputs.problems.push_back({problem.source, problem.message, false, true, problem.written});
}

}  // namespace

Inputs InputCache::load(const Request& request, const Progress& progress)
{
    Inputs inputs;
    m_files.forgetAllBut(request.files);
    std::vector<Table> declarations;
    for (const DataFile& file : request.files) {
        try {
            const LoadedFile& loaded = m_files.load(file, progress);
            addData(loaded, inputs);
            append(declarations, loaded.declarations);
            for (const std::string& notice : loaded.notices)
                inputs.fileNotices.push_back({file.path, notice});
        } catch (const FileError& error) {
            inputs.problems.push_back({file.path, error.what()});
        }
    }
    addDeclarations(std::move(declarations), inputs);

    try {
        const std::string stamp = request.events.empty() ? "" : request.events + fileStamp(request.events);
        if (m_events.first != stamp)
            m_events = {stamp, stamp.empty() ? nullptr
                                             : std::make_shared<const ksqldb::EventFile>(
                                                 ksqldb::eventsFromJson(readTextFile(request.events), request.events))};
        inputs.events = m_events.second;
    } catch (const FileError& error) {
        inputs.problems.push_back({request.events, error.what()});
    }

    const std::string stamp = kylin::stampOf(request.models, request.writtenModels);
    if (!m_models.second || m_models.first != stamp)
        m_models = {
            stamp, std::make_shared<const kylin::ModelFiles>(kylin::readModels(request.models, request.writtenModels))};
    addModels(m_models.second, inputs);
    return inputs;
}

}  // namespace joinlens
