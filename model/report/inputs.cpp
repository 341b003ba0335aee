#include "model/report/session.h"

#include <fmt/core.h>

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
    for (const std::string& notice : file.notices)
        inputs.notices.push_back({"data-notice", Severity::Info, notice, {}});
}

void addModels(const std::shared_ptr<const kylin::ModelFiles>& found, Inputs& inputs)
{
    inputs.models = {found, &found->models};
    for (const Table& table : found->tables) {
        const auto same = [&table](const Table& other) {
            return other.dataSource && equalsIgnoringCase(other.name, table.name);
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
    for (const DataFile& file : request.files) {
        try {
            addData(m_files.load(file, progress), inputs);
        } catch (const FileError& error) {
            inputs.problems.push_back({file.path, error.what(), dynamic_cast<const AmbiguousFile*>(&error) != nullptr});
        }
    }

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
