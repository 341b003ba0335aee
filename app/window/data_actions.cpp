#include "app/window/data_actions.h"

#include "app/window/file_dialogs.h"
#include "model/present/output.h"
#include "views/widgets/dialogs/import_dialog.h"
#include "views/widgets/editor/sql_editor.h"
#include "views/widgets/panels/findings_panel.h"
#include "views/widgets/panels/notice_bar.h"
#include "views/widgets/panels/sources_panel.h"
#include "views/widgets/panels/tabbed_panel.h"

#include <QApplication>
#include <QClipboard>
#include <QDirIterator>
#include <QDockWidget>
#include <QFileDialog>

namespace joinlens {

namespace {
constexpr auto jsonFilter = "JSON (*.json);;All files (*)";

bool holdsOnlyModels(const QString& folder)
{
    return QDir(folder).entryList(("*." + qs(joined(dataSuffixes(), " *."))).split(' '), QDir::Files).isEmpty()
           && QDirIterator(folder, {"*.json"}, QDir::Files, QDirIterator::Subdirectories).hasNext();
}
}  // namespace

DataActions::DataActions(QWidget& window, Document& document, const Presenter& presenter, const Panels& panels)
    : m_window(window), m_document(document), m_presenter(presenter), m_panels(panels), m_missingBar(new NoticeBar)
{
    m_missingBar->addChoice("Locate…", [this] { locate(std::string(m_missing.at(0))); });
    panels.diagramTabs->addBanner(m_missingBar);
    connect(panels.sources, &SourcesPanel::noticesRequested, this, &DataActions::showNotices);
}

void DataActions::showNotices()
{
    m_panels.explanationTabs->showPage(m_panels.findings);
    m_panels.explanationDock->show();
}

void DataActions::locate(const std::string& path)
{
    const QString title = "Locate " + qs(fileName(path));
    const QString found = fileSuffix(path).empty() && contains(m_document.options().models, path)
                              ? QFileDialog::getExistingDirectory(&m_window, title, lastFolder())
                              : QFileDialog::getOpenFileName(&m_window, title, lastFolder());
    if (found.isEmpty())
        return;
    rememberFolderOf(found);
    m_document.relink(path, found.toStdString());
}

// An example's own tables would hide the user's.
void DataActions::leaveExample()
{
    if (m_document.isUntouchedExample())
        m_document.replaceWith({});
}

void DataActions::addData(const std::vector<DataFile>& files)
{
    if (files.empty())
        return;
    leaveExample();
    for (const DataFile& file : files)
        m_justAdded.push_back(file.path);
    m_document.addData(files);
    m_panels.editor->setFocus();
}

void DataActions::chooseData()
{
    const QString filter = "Data (*." + qs(joined(dataSuffixes(), " *.")) + " *.txt *.sql *.sql.gz);;All files (*)";
    const QStringList paths = QFileDialog::getOpenFileNames(&m_window, "Add data", lastFolder(), filter);
    if (paths.isEmpty())
        return;
    rememberFolderOf(paths[0]);
    attempt(m_window, "Cannot add the data", [&] {
        if (paths.size() == 1 && hasOptions(formatOf(paths[0].toStdString())))
            editOptions(paths[0].toStdString());
        else
            add(paths);
    });
}

void DataActions::chooseSchema()
{
    const QString path = QFileDialog::getOpenFileName(&m_window, "Add the declarations of a script or a dump",
                                                      lastFolder(), "SQL (*.sql *.sql.gz *.ddl);;All files (*)");
    if (path.isEmpty())
        return;
    rememberFolderOf(path);
    addData({{.path = path.toStdString(), .schemaOnly = true}});
}

void DataActions::chooseModels(bool wholeFolder)
{
    QStringList chosen =
        wholeFolder
            ? QStringList(QFileDialog::getExistingDirectory(&m_window, "Add a folder of Kylin models", lastFolder()))
            : QFileDialog::getOpenFileNames(&m_window, "Add Kylin models", lastFolder(),
                                            "Models (*.json *.sql);;All files (*)");
    chosen.removeAll(QString());
    if (!chosen.isEmpty())
        leaveExample();
    for (const QString& path : std::as_const(chosen)) {
        rememberFolderOf(path);
        m_document.addModels({path.toStdString()});
    }
}

void DataActions::chooseEvents()
{
    const QString path =
        QFileDialog::getOpenFileName(&m_window, "Add a test runner's input.json", lastFolder(), jsonFilter);
    if (path.isEmpty())
        return;
    rememberFolderOf(path);
    m_document.change([&path](Request& request) { request.events = path.toStdString(); });
}

void DataActions::chooseAndSaveOutputs()
{
    const QString path = QFileDialog::getSaveFileName(&m_window, "Save the output records",
                                                      QDir(lastFolder()).filePath("output.json"), jsonFilter);
    if (!path.isEmpty() && attempt(m_window, "Cannot save", [&] {
            writeFile(path.toStdString(), testRunnerOutputs(*m_presenter.shownReport()));
        }))
        emit message("Saved " + path);
}

void DataActions::add(const QStringList& paths)
{
    std::vector<DataFile> data;
    for (const QString& dropped : paths) {
        const std::string path = dropped.toStdString();
        if (fileSuffix(path) == "json") {
            attempt(m_window, "Cannot add the file", [&] {
                if (readFile(path, 4096).find("\"inputs\"") == std::string::npos)
                    m_document.addModels({path});
                else
                    m_document.change([&path](Request& request) { request.events = path; });
            });
        } else {
            attempt(m_window, "Cannot add the data", [&] {
                if (holdsOnlyModels(dropped))
                    m_document.addModels({path});
                else
                    std::ranges::transform(filesAt(path, dataSuffixes(), false), std::back_inserter(data),
                                           [](const std::string& file) { return DataFile{file}; });
            });
        }
    }
    addData(data);
}

void DataActions::editOptions(const std::string& path)
{
    const std::vector<DataFile>& files = m_document.options().files;
    const auto known = std::ranges::find(files, path, &DataFile::path);
    auto* dialog = new ImportDialog(known == files.end() ? DataFile{path} : *known, std::nullopt, &m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { addData({dialog->file()}); });
    dialog->open();
}

void DataActions::showProblems(const Report& report)
{
    m_missing.clear();
    std::vector<std::string> names;
    for (const FileProblem& problem : report.fileProblems) {
        if (problem.ambiguous && std::erase(m_justAdded, problem.path) > 0)
            editOptions(problem.path);
        if (!problem.model && !problem.path.empty() && !fileExists(problem.path)) {
            m_missing.push_back(problem.path);
            names.push_back(fileName(problem.path));
        }
    }
    if (std::ranges::any_of(report.fileNotices,
                            [this](const FileNotice& notice) { return contains(m_justAdded, notice.path); }))
        showNotices();
    m_justAdded.clear();
    if (names.empty())
        m_missingBar->hide();
    else
        m_missingBar->say(qs(shortened(listed(names), 120))
                          + (names.size() == 1 ? " is missing, so its rows are not counted."
                                               : " are missing, so their rows are not counted."));
}

void DataActions::pasteTable()
{
    auto* dialog = new ImportDialog({"", "pasted"}, QApplication::clipboard()->text().toStdString(), &m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        ImportedTable table = dialog->table();
        table.definition.name = dialog->file().name.empty() ? "pasted" : dialog->file().name;
        const bool fresh = m_document.isUntouchedExample() || !m_presenter.report();
        const Dialect dialect = fresh ? standardDialect() : m_presenter.report()->script->dialect;
        leaveExample();
        m_panels.editor->applyEdits({{{0, 0}, declarationOf(table, dialect)}});
    });
    dialog->open();
}

}  // namespace joinlens
