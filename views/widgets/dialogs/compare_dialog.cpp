#include "views/widgets/dialogs/compare_dialog.h"

#include "model/project/document_file.h"
#include "model/project/server_words.h"
#include "model/session/comparisons.h"
#include "views/widgets/dialogs/comparison_view.h"
#include "views/widgets/editor/sql_editor.h"
#include "views/widgets/panels/notice_bar.h"
#include "views/widgets/panels/tabbed_panel.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>
#include <QSplitter>

namespace joinlens {

namespace {
constexpr auto engineButtonText = "Compare on the data";
}

CompareDialog::CompareDialog(DocumentContent first, const std::string& second, std::vector<Table> tables,
                             QWidget* parent)
    : QDialog(parent), m_first(std::move(first)), m_tables(std::move(tables)), m_view(new ComparisonView),
      m_engineBar(new NoticeBar)
{
    m_first.connection.reset();  // An engine is not asked as one types.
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
    layout->setSpacing(0);
    layout->addWidget(whole, 1);
    layout->addWidget(m_engineBar);
    m_engineButton = m_engineBar->addChoice({}, [this] {
        if (m_task.isPending())
            compare();
        else
            compareInEngine();
    });
    m_engineButton->setAutoDefault(false);
    m_editors[1]->setFocus();
    compare();
}

void CompareDialog::offerEngine(SharedReport report)
{
    m_engineReport = std::move(report);
    m_engineBar->say(qs(counterOf(*m_engineReport->server) + " can run both queries, and compare their rows."));
}

void CompareDialog::compareInEngine()
{
    m_view->setWaiting(qs("Comparing the rows in " + counterOf(*m_engineReport->server) + "…"));
    m_engineButton->setText("Stop");
    m_task.start(
        [ofText = m_ofText.value(), report = m_engineReport, first = m_first.script,
         second = std::string(m_editors[1]->script())](const Progress& progress) {
            Comparison comparison = ofText;
            compareOnServer(comparison, *report, first, second, progress);
            return comparison;
        },
        [this](const Comparison& comparison) {
            m_engineButton->setText(engineButtonText);
            m_view->setComparison(comparison, {"First query", "Second query"});
        },
        [this](const std::string& message) {
            m_engineButton->setText(engineButtonText);
            m_view->setWaiting(qs(message));
        });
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
    m_engineButton->setText(engineButtonText);
    m_engineButton->setEnabled(false);
    m_task.start([first = m_first, second = std::string(m_editors[1]->script()), tables = m_tables](
                     const Progress& progress) { return compareScripts(first, second, tables, progress); },
                 [this](const ScriptComparison& result) {
                     for (std::size_t i = 0; i < m_editors.size(); ++i)
                         m_editors.at(i)->setDiagnostics(result.errors.at(i));
                     m_ofText = result.comparison;
                     m_engineButton->setEnabled(true);
                     m_view->setComparison(result.comparison, {"First query", "Second query"});
                 },
                 [this](const std::string& message) { m_view->setWaiting(qs(message)); });
}

}  // namespace joinlens
