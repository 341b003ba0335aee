#pragma once

#include "app/window/feature.h"
#include "model/import/data_files.h"
#include "views/widgets/latest_task.h"

#include <QStringList>

#include <string>
#include <vector>

namespace joinlens {

class NoticeBar;
class SourcesPanel;

/// The Sources page; adding data and finding it again, with the dialogs around that and their error messages.
class DataFeature : public Feature {
    Q_OBJECT

public:
    explicit DataFeature(const Workbench& bench);

    /// The first adds data files.
    Actions addingActions();
    /// JSON is taken for records or models, and all else for data.
    void add(const QStringList& paths);
    void pasteTable();
    void editOptions(const std::string& path);
    /// Asks where a file that cannot be found is now.
    void locate(const std::string& path);
    /// The names of the tables that are unfolded.
    std::vector<std::string> openTables() const;
    SourcesPanel& sources() const { return *m_sources; }

signals:
    void noticesRequested();
    /// A DuckDB file is to be connected to, and not read as data.
    void databaseOffered(const std::string& path);

private:
    void connectSources();
    void showSources();
    /// Says which files are missing. For one that was just added, shows its notices or asks what it needs to know.
    void showProblems();
    void chooseData();
    void chooseSchema();
    void addData(const std::vector<DataFile>& files);
    void declare(const ImportedTable& pasted);

    SourcesPanel* m_sources;
    NoticeBar* m_missingBar;
    std::vector<std::string> m_missing;
    std::vector<std::string> m_justAdded;
    LatestTask m_declaring;
};

}  // namespace joinlens
