#pragma once

#include "model/session/data_comparer.h"
#include "views/export/export_options.h"
#include "views/widgets/dialogs/compared_panes.h"
#include "views/widgets/latest_task.h"

#include <QDialog>

class QSplitter;

namespace joinlens {

class ComparisonView;
class NoticeBar;
class SqlEditor;

/// Two scripts side by side with their trees and results, compared as they are typed.
class CompareDialog : public QDialog {
    Q_OBJECT

public:
    /// `tables` are those of the data files and models. The request has the first script, its files and its limits.
    CompareDialog(Request first, const std::string& second, std::vector<Table> tables, QWidget* parent);
    ~CompareDialog() override;

    /// Offers to have the report's engine compare the results, in place of doing that here.
    void offerEngine(const ServerReport& server);
    /// As one before-and-after picture.
    void saveAs(const QString& path);
    void reject() override;

private:
    QWidget* editorPanel(std::size_t side, const std::string& script);
    QWidget* verdictPanel();
    void compare();
    void compareOnData();
    void showComparison(SharedComparison compared, const QString& activity);
    void makeRoomForResults();
    void showFailure(const std::string& message);
    void openInto(SqlEditor& editor);
    void chooseFileAndSave();
    void copyPicture();

    Request m_first;
    std::array<std::string, 2> m_openedWith;
    std::vector<Table> m_tables;
    std::shared_ptr<DataComparer> m_comparer;  // Null if the rows are in an engine that is not connected.
    QString m_engine;                          // Its name, if one does the counting.
    SharedComparison m_ofText;                 // The verdict without the data.
    SharedComparison m_shown;
    ExportOptions m_exportOptions;

    std::array<SqlEditor*, 2> m_editors{};
    std::array<ComparedTreeView*, 2> m_trees{};
    QSplitter* m_rows = nullptr;
    ComparedResults* m_results;
    ComparisonView* m_view;
    TabbedPanel* m_verdict = nullptr;
    QToolButton* m_exportButton = nullptr;
    NoticeBar* m_engineBar;
    QPushButton* m_engineButton = nullptr;
    LatestTask m_task;
    LatestTask m_saving;
};

}  // namespace joinlens
