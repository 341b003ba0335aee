#include "app/window/features/comparing.h"

#include "model/session/comparisons.h"
#include "views/widgets/dialogs/compare_dialog.h"

#include <QAction>

#include <algorithm>

namespace joinlens {

QAction* ComparingFeature::compareAction()
{
    return newAction("&Compare…", {Qt::CTRL | Qt::Key_K}, [this] { compare(); });
}

// The script up to the query at the cursor, beside that query alone.
void ComparingFeature::compare()
{
    DocumentContent first = m_document.content();
    std::string second;
    std::vector<Table> outside;
    if (const SharedReport& report = m_selection.report()) {
        first.dialect = report->script->dialect;
        outside = outsideTablesOf(*report);
    }
    if (const QueryReport* query = m_selection.currentReport() ? m_selection.queryAtCursor() : nullptr) {
        const SourceRange range = query->statement->range;
        const std::vector<BoundStatement>& statements = query->script->statements;
        const bool hasViews =
            std::ranges::find(statements, StatementRole::CreateView, &BoundStatement::role) != statements.end();
        first.script = first.script.substr(0, range.end) + ";\n";
        second = hasViews ? first.script : first.script.substr(range.begin);
    }
    auto* dialog = new CompareDialog({.content = std::move(first), .maxMemory = m_maxMemory}, second,
                                     std::move(outside), &m_window);
    if (const SharedReport& report = m_selection.report(); report && report->server && report->server->tables)
        dialog->offerEngine(*report->server);
    dialog->show();
}

}  // namespace joinlens
