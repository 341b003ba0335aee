#pragma once

#include "model/session/report.h"
#include "model/session/request.h"
#include "views/widgets/latest_task.h"

#include <QDialog>

namespace joinlens {

class ComparisonView;
class SqlEditor;

/// Two scripts side by side, compared as they are typed.
class CompareDialog : public QDialog {
    Q_OBJECT

public:
    /// `tables` are those of the data files and models. Both sides start from the same query.
    CompareDialog(Request first, const std::string& second, std::vector<Table> tables, QWidget* parent);

    void reject() override;

private:
    void compare();
    void openInto(SqlEditor& editor);

    Request m_request;
    std::vector<Table> m_tables;
    std::array<SqlEditor*, 2> m_editors{};
    ComparisonView* m_view;
    LatestTask m_task;
};

}  // namespace joinlens
