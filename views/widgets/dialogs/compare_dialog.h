#pragma once

#include "model/compare/compare.h"
#include "model/session/document_content.h"
#include "model/session/report.h"
#include "views/widgets/latest_task.h"

#include <QDialog>

namespace joinlens {

class ComparisonView;
class NoticeBar;
class SqlEditor;

/// Two scripts side by side, compared as they are typed.
class CompareDialog : public QDialog {
    Q_OBJECT

public:
    /// `tables` are those of the data files and models. Both sides start from the same query.
    CompareDialog(DocumentContent first, const std::string& second, std::vector<Table> tables, QWidget* parent);

    /// Offers to have the report's engine compare the results.
    void offerEngine(SharedReport report);
    void reject() override;

private:
    void compare();
    void compareInEngine();
    void openInto(SqlEditor& editor);

    DocumentContent m_first;
    std::vector<Table> m_tables;
    std::array<SqlEditor*, 2> m_editors{};
    ComparisonView* m_view;
    NoticeBar* m_engineBar;
    QPushButton* m_engineButton = nullptr;
    SharedReport m_engineReport;
    std::optional<Comparison> m_ofText;  // The verdict without the engine.
    LatestTask m_task;
};

}  // namespace joinlens
