#pragma once

#include "app/window/document.h"
#include "app/window/presenter.h"

namespace joinlens {

class NoticeBar;

/// Adding data, models and records, and finding them again: the dialogs around that, and their error messages.
class DataActions : public QObject {
    Q_OBJECT

public:
    DataActions(QWidget& window, Document& document, const Presenter& presenter, const Panels& panels);

    void chooseData();
    void chooseSchema();
    void chooseModels(bool folder);
    void chooseEvents();
    /// JSON is taken for records or models, and all else for data.
    void add(const QStringList& paths);
    void pasteTable();
    void editOptions(const std::string& path);
    /// Asks where a file that cannot be found is now.
    void locate(const std::string& path);
    /// Says which files are missing. For one that was just added, shows its notices or asks what it needs to know.
    void showProblems(const Report& report);

    void chooseAndSaveOutputs();

signals:
    void message(const QString& text);

private:
    void addData(const std::vector<DataFile>& files);
    void leaveExample();
    void showNotices();

    QWidget& m_window;
    Document& m_document;
    const Presenter& m_presenter;
    const Panels& m_panels;
    NoticeBar* m_missingBar;
    std::vector<std::string> m_missing;
    std::vector<std::string> m_justAdded;
};

}  // namespace joinlens
