#include "views/widgets/dialogs/compare_dialog.h"

#include "model/project/document_file.h"
#include "model/session/comparisons.h"
#include "views/widgets/dialogs/comparison_view.h"
#include "views/widgets/editor/sql_editor.h"
#include "views/widgets/panels/tabbed_panel.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QMessageBox>
#include <QSplitter>

namespace joinlens {

CompareDialog::CompareDialog(DocumentContent first, const std::string& second, std::vector<Table> tables,
                             QWidget* parent)
    : QDialog(parent), m_first(std::move(first)), m_tables(std::move(tables)), m_view(new ComparisonView)
{
    setWindowTitle("Compare two queries");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(1040, 700);
    auto* sides = new QSplitter;
    for (std::size_t i = 0; i < m_editors.size(); ++i) {
        SqlEditor* editor = m_editors.at(i) = new SqlEditor;
        editor->load(i == 0 ? m_first.script : second);
        editor->setCursorOffset(editor->length());
        auto* panel = new TabbedPanel;
        panel->addPage(editor, i == 0 ? "First query" : "Second query");
        panel->addButton("Open…", "Load a script", [this, editor] { openInto(*editor); });
        sides->addWidget(panel);
        connect(editor, &QsciScintilla::textChanged, this, &CompareDialog::compare);
    }
    auto* whole = new QSplitter(Qt::Vertical);
    whole->addWidget(sides);
    whole->addWidget(m_view);
    whole->setSizes({300, 400});
    sides->setSizes({500, 500});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(whole);
    m_editors[1]->setFocus();
    compare();
}

void CompareDialog::reject()
{
    const bool edited = m_editors[0]->isModified() || m_editors[1]->isModified();
    if (!edited
        || QMessageBox::question(this, "Close the comparison", "What you typed here is not saved. Close anyway?")
               == QMessageBox::Yes)
        QDialog::reject();
}

void CompareDialog::openInto(SqlEditor& editor)
{
    const QString path = QFileDialog::getOpenFileName(this, "Open a script", {}, "SQL (*.sql);;All files (*)");
    try {
        if (!path.isEmpty())
            editor.applyEdits({{{0, editor.length()}, openDocument(path.toStdString()).content.script}});
    } catch (const FileError& error) {
        QMessageBox::warning(this, "Cannot open", plainTip(error.what()));
    }
}

void CompareDialog::compare()
{
    m_first.script = m_editors[0]->script();
    // An old verdict must never stand under new text.
    m_view->setWaiting("Comparing…");
    m_task.start([first = m_first, second = std::string(m_editors[1]->script()), tables = m_tables](
                     const Progress& progress) { return compareScripts(first, second, tables, progress); },
                 [this](const ScriptComparison& result) {
                     for (std::size_t i = 0; i < m_editors.size(); ++i)
                         m_editors.at(i)->setDiagnostics(result.errors.at(i));
                     m_view->setComparison(result.comparison, {"First query", "Second query"});
                 },
                 [this](const std::string& message) { m_view->setWaiting(qs(message)); });
}

}  // namespace joinlens
