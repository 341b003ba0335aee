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

    std::vector<kylin::Model> models;
    std::erase_if(m_models, [&request](const auto& entry) { return !contains(request.models, entry.first); });
    for (const std::string& path : request.models) {
        try {
            const std::string stamp = fileStamp(path);
            if (!m_models.contains(path) || m_models[path].first != stamp)
                m_models.insert_or_assign(path, std::pair(stamp, kylin::readModels(path)));
            append(models, m_models[path].second.models);
            for (const Table& table : m_models[path].second.tables) {
                const auto same = [&table](const Table& other) {
                    return equalsIgnoringCase(other.name, table.name)
                           && (other.dataSource || other.database == table.database);
                };
                if (std::ranges::none_of(inputs.tables, same))
                    inputs.tables.push_back(table);
            }
        } catch (const FileError& error) {
            inputs.problems.push_back({path, error.what(), false, true});
        }
    }
    inputs.models = std::make_shared<const std::vector<kylin::Model>>(std::move(models));
    return inputs;
}

}  // namespace joinlens
