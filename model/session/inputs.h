#pragma once

#include "model/dbt/upstream.h"
#include "model/import/data_files.h"
#include "model/ksqldb/events.h"
#include "model/kylin/model_files.h"
#include "model/session/document_content.h"
#include "model/session/report.h"

#include <memory>
#include <string>
#include <vector>

namespace joinlens {

/// What a document's files hold.
struct Inputs {
    DataTables data;
    std::vector<Table> tables;  // Those of the data, then of the schemas, then of the models.
    std::shared_ptr<const kylin::ModelFiles> models = std::make_shared<const kylin::ModelFiles>();
    std::shared_ptr<const ksqldb::EventFile> events;
    std::vector<FileProblem> problems;
    std::vector<FileNotice> fileNotices;

    std::shared_ptr<ServerAccess> server;  // Null if the rows are counted in memory.

    // With a dbt project, the tables and the data are those that the script can read.
    Diagnostics projectNotices;
    std::string whyNoRows;  // Why there is no data, although some of the tables may have rows.

    /// These inputs, with the tables of the scope in place of their own.
    Inputs within(const dbt::Scope& scope) const;
};

/// Reads the files that documents name, and keeps them for as long as they stay the same. For one thread at a time.
class InputCache {
public:
    /// Text that would not fit into this many bytes stays on the disk.
    void setMaxMemory(std::size_t bytes) { m_maxMemory = bytes; }
    /// A bad file becomes a problem, and the others are still read. Throws `Interrupted`.
    Inputs load(const DocumentContent& content, const Progress& progress);

private:
    template <typename Contents>
    struct Stamped {
        std::string stamp;
        std::shared_ptr<const Contents> contents;
    };

    void loadData(const DocumentContent& content, Inputs& inputs, const Progress& progress);
    void loadEvents(const std::string& path, Inputs& inputs);
    void loadModels(const DocumentContent& content, Inputs& inputs);
    void loadProject(const DocumentContent& content, Inputs& inputs, const Progress& progress);

    std::size_t m_maxMemory = defaultMemoryBudget();
    DataFileCache m_files;
    Stamped<ksqldb::EventFile> m_events;
    Stamped<kylin::ModelFiles> m_models;
    Stamped<dbt::Project> m_project;
    std::unique_ptr<dbt::Upstream> m_upstream;
    std::string m_upstreamStamp;
    std::vector<DataFile> m_upstreamFiles;
};

}  // namespace joinlens
