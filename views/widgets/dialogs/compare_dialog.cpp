#include "views/widgets/dialogs/compare_dialog.h"

#include "model/project/document_file.h"
#include "model/project/server_words.h"
#include "views/export/comparison_sheet.h"
#include "views/export/picture_files.h"
#include "views/widgets/dialogs/comparison_view.h"
#include "views/widgets/editor/sql_editor.h"
#include "views/widgets/panels/notice_bar.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QFileDialog>
#include <QFileInfo>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QScreen>
#include <QSplitter>
#include <QToolButton>

#include <algorithm>

namespace joinlens {

namespace {

constexpr auto engineButtonText = "Compare on the data";

bool mayHaveOwnRows(const DocumentContent& content, const ScriptComparison& compared)
{
    const auto inserts = [](const SharedReport& report) {
        return std::ranges::find(report->script->statements, StatementRole::Insert, &BoundStatement::role)
               != report->script->statements.end();
    };
    return !content.files.empty() || !content.events.empty() || !content.dbt.manifest.empty()
           || std::ranges::any_of(compared.reports, inserts);
}

}  // namespace

CompareDialog::CompareDialog(Request first, const std::string& second, std::vector<Table> tables, QWidget* parent)
    : QDialog(parent), m_first(std::move(first)), m_openedWith{m_first.content.script, second},
      m_tables(std::move(tables)), m_results(new ComparedResults), m_view(new ComparisonView),
      m_engineBar(new NoticeBar)
{
    // An engine is not asked as one types.
    if (!std::exchange(m_first.content.connection, {}))
        m_comparer = std::make_shared<DataComparer>(m_first);
    setWindowTitle("Compare two queries");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowFlag(Qt::WindowMaximizeButtonHint);
    resize((screen()->availableSize() - QSize(24, 48)).boundedTo({1560, 940}));

    m_rows = new QSplitter(Qt::Vertical);
    QWidget* firstPanel = editorPanel(0, m_first.content.script);
    m_rows->addWidget(sideBySide(firstPanel, editorPanel(1, second)));
    m_rows->addWidget(sideBySide(m_trees[0], m_trees[1]));
    m_rows->addWidget(m_results);
    m_rows->setSizes({190, 310, 220});
    m_results->hide();
    auto* whole = new QSplitter;
    whole->addWidget(m_rows);
    whole->addWidget(verdictPanel());
    whole->setSizes({960, 380});

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(whole, 1);
    layout->addWidget(m_engineBar);
    m_engineButton = m_engineBar->addChoice({}, [this] {
        if (m_task.isPending())
            compare();
        else
            compareOnData();
    });
    m_engineButton->setAutoDefault(false);
    m_editors[1]->setFocus();
    compare();
}

CompareDialog::~CompareDialog()
{
    if (m_comparer)
        m_comparer->stopLoading();
}

QWidget* CompareDialog::editorPanel(std::size_t side, const std::string& script)
{
    SqlEditor* editor = m_editors.at(side) = new SqlEditor;
    editor->setObjectName(side == 0 ? "first" : "second");
    editor->load(script);
    editor->setCursorOffset(editor->length());
    connect(editor, &QsciScintilla::textChanged, this, &CompareDialog::compare);
    m_trees.at(side) = new ComparedTreeView(side);
    connect(m_trees.at(side), &ComparedTreeView::placeChosen, editor, &SqlEditor::highlight);
    auto* panel = new TabbedPanel;
    panel->addPage(editor, side == 0 ? "First query" : "Second query");
    panel->addButton("Open…", "Load a script", [this, editor] { openInto(*editor); });
    return panel;
}

QWidget* CompareDialog::verdictPanel()
{
    connect(m_view, &ComparisonView::placeChosen, this, [this](std::size_t side, SourceRange range) {
        m_editors.at(side)->highlight(range);
        m_editors.at(1 - side)->highlight({});
    });
    connect(m_view, &ComparisonView::partingChosen, this, [this](std::array<SourceRange, 2> ranges) {
        m_editors[0]->highlight(ranges[0]);
        m_editors[1]->highlight(ranges[1]);
    });
    m_verdict = new TabbedPanel;
    m_verdict->addPage(m_view, "Verdict");
    auto* menu = new QMenu(m_verdict);
    menu->addAction("&Save the picture…", QKeySequence(Qt::CTRL | Qt::Key_E), this, &CompareDialog::chooseFileAndSave);
    menu->addAction("&Copy the picture", this, &CompareDialog::copyPicture);
    menu->addSeparator();
    menu->addAction("&Hide the data's values", this, [this](bool on) { m_exportOptions.hideValues = on; })
        ->setCheckable(true);
    m_exportButton = m_verdict->addButton("Export", "Export as one before-and-after picture", [] {});
    m_exportButton->setMenu(menu);
    m_exportButton->setPopupMode(QToolButton::InstantPopup);
    return m_verdict;
}

void CompareDialog::offerEngine(const ServerReport& server)
{
    m_comparer = std::make_shared<DataComparer>(m_first, server.access);
    m_engine = qs(counterOf(server));
    m_engineBar->say(m_engine + " can run both queries, and compare their rows.");
}

void CompareDialog::compare()
{
    m_first.content.script = m_editors[0]->script();
    // An old verdict must never stand under new text.
    m_view->setWaiting("Comparing…");
    m_results->setWaiting("…");
    for (std::size_t side = 0; side < m_editors.size(); ++side) {
        m_trees.at(side)->setStale();
        m_editors.at(side)->highlight({});
    }
    m_verdict->setCaption(m_view, {});
    m_exportButton->setEnabled(false);
    m_engineButton->setText(engineButtonText);
    m_engineButton->setEnabled(false);
    m_task.start(
        [first = m_first.content, second = std::string(m_editors[1]->script()),
         tables = m_tables](const Progress& progress) {
            return std::make_shared<const ScriptComparison>(compareScripts(first, second, tables, progress));
        },
        [this](const SharedComparison& compared) {
            m_ofText = compared;
            m_engineButton->setEnabled(!compared->hasErrors());
            if (m_comparer && m_engine.isEmpty() && !compared->hasErrors()
                && mayHaveOwnRows(m_first.content, *compared))
                compareOnData();
            else
                showComparison(compared, {});
        },
        [this](const std::string& message) { showFailure(message); });
}

void CompareDialog::compareOnData()
{
    showComparison(m_ofText,
                   m_engine.isEmpty() ? "Running both on your data…" : "Comparing the rows in " + m_engine + "…");
    m_engineButton->setText("Stop");
    m_task.start(
        [ofText = m_ofText, comparer = m_comparer](const Progress& progress) {
            auto compared = std::make_shared<ScriptComparison>(*ofText);
            comparer->compare(*compared, progress);
            return SharedComparison(compared);
        },
        [this](const SharedComparison& compared) { showComparison(compared, {}); },
        [this](const std::string& message) { showFailure(message); });
}

// `activity` says what is still to come.
void CompareDialog::showComparison(SharedComparison compared, const QString& activity)
{
    m_shown = std::move(compared);
    // "Equivalent" would be taken for a verdict on whatever the user has just rewritten in the main window.
    const bool isCopy =
        !m_shown->hasErrors() && m_editors[0]->script() == m_openedWith[0] && m_editors[1]->script() == m_openedWith[1];
    if (isCopy)
        m_view->setWaiting("The second query is a copy of the first. Edit either one, or open another version of it.");
    else
        m_view->setScripts(*m_shown, activity);
    for (std::size_t side = 0; side < m_editors.size(); ++side) {
        m_editors.at(side)->setDialect(m_shown->reports.at(side)->script->dialect);
        m_editors.at(side)->setDiagnostics(m_shown->errors.at(side));
        m_trees.at(side)->setComparison(m_shown);
    }
    m_engineButton->setText(engineButtonText);
    m_exportButton->setEnabled(!m_shown->hasErrors() && activity.isEmpty());
    // While one types, the results keep their place.
    if (const std::optional<DataComparison>& data = m_shown->comparison.onData) {
        m_results->setData(*data);
        if (m_results->isHidden())
            makeRoomForResults();
    } else if (!activity.isEmpty() || m_shown->hasErrors()) {
        m_results->setWaiting(activity.isEmpty() ? "The results come once the error is mended." : activity);
    } else {
        m_results->hide();
    }
}

// The editors give up some of their height, and must still show the query.
void CompareDialog::makeRoomForResults()
{
    m_results->show();
    m_rows->refresh();
    for (SqlEditor* editor : m_editors)
        editor->SendScintilla(QsciScintillaBase::SCI_SCROLLCARET);
}

void CompareDialog::showFailure(const std::string& message)
{
    m_engineButton->setText(engineButtonText);
    m_view->setWaiting(qs(message));
    m_results->hide();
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

void CompareDialog::chooseFileAndSave()
{
    QFileDialog dialog(this, "Export", "comparison", "PNG (*.png);;SVG (*.svg);;PDF (*.pdf)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("png");
    connect(&dialog, &QFileDialog::filterSelected, &dialog,
            [&dialog](const QString& filter) { dialog.setDefaultSuffix(filter.left(3).toLower()); });
    if (dialog.exec() == QDialog::Accepted)
        saveAs(dialog.selectedFiles().at(0));
}

void CompareDialog::saveAs(const QString& path)
{
    m_saving.start(
        [compared = m_shown, options = m_exportOptions, file = path.toStdString()](const Progress& /*progress*/) {
            exportComparison(*compared, options, file);
            return true;
        },
        [this, path](bool /*saved*/) { m_verdict->setCaption(m_view, "Saved " + QFileInfo(path).fileName()); },
        [this](const std::string& message) { QMessageBox::warning(this, "Cannot export", plainTip(qs(message))); });
}

void CompareDialog::copyPicture()
{
    m_saving.start(
        [compared = m_shown, options = m_exportOptions](const Progress& /*progress*/) {
            return imageOf(comparisonSheetOf(*compared, options), options.scale);
        },
        [this](const QImage& image) {
            QApplication::clipboard()->setImage(image);
            m_verdict->setCaption(m_view, "Copied");
        },
        [this](const std::string& message) { QMessageBox::warning(this, "Cannot export", plainTip(qs(message))); });
}

}  // namespace joinlens
