#include "app/window/features/data.h"

#include "app/window/file_dialogs.h"
#include "views/widgets/dialogs/import_dialog.h"
#include "views/widgets/panels/notice_bar.h"
#include "views/widgets/panels/sources_panel.h"

#include <QApplication>
#include <QClipboard>
#include <QDirIterator>
#include <QDockWidget>
#include <QFileDialog>

namespace joinlens {

namespace {

bool holdsOnlyModels(const QString& folder)
{
    return QDir(folder).entryList(("*." + qs(joined(dataSuffixes(), " *."))).split(' '), QDir::Files).isEmpty()
           && QDirIterator(folder, {"*.json"}, QDir::Files, QDirIterator::Subdirectories).hasNext();
}

bool isDuckdbFile(const QString& path)
{
    return fileSuffix(path.toStdString()) == "duckdb" || fileSuffix(path.toStdString()) == "ddb";
}

}  // namespace

DataFeature::DataFeature(const Workbench& bench)
    : Feature(bench), m_sources(addPage(Area::Sources, "tables", "Sources", new SourcesPanel)),
      m_missingBar(new NoticeBar)
{
    m_docks[Area::Sources].keepCurrent(m_sources);
    m_missingBar->addChoice("Locate…", [this] { locate(std::string(m_missing.at(0))); });
    m_docks[Area::Diagram].addBanner(m_missingBar);
    connect(&m_selection, &Selection::runChanged, this, &DataFeature::showSources);
    connect(&m_selection, &Selection::workedOut, this, [this] {
        if (m_selection.report()->server)
            showSources();
    });
    connect(&m_selection, &Selection::refreshed, this, &DataFeature::showSources);
    connect(&m_selection, &Selection::reportShown, this, &DataFeature::showProblems);
    // A lesson's tables are there to be read.
    connect(&m_document, &Document::replaced, this, [this] { m_sources->setUnfolded(m_document.lesson() != nullptr); });
    connectSources();
}

void DataFeature::connectSources()
{
    connect(m_sources, &SourcesPanel::noticesRequested, this, &DataFeature::noticesRequested);
    connect(m_sources, &SourcesPanel::locateRequested, this, &DataFeature::locate);
    connect(m_sources, &SourcesPanel::optionsRequested, this, &DataFeature::editOptions);
    connect(m_sources, &SourcesPanel::removalRequested, &m_document, &Document::removeFile);
    connect(m_sources, &SourcesPanel::rowsNeeded, &m_selection, &Selection::evaluationNeeded);
    connect(m_sources, &SourcesPanel::rowActivated, this, [this](const GridRow& row, bool insist) {
        if (!m_selection.isStale())
            emit m_selection.rowActivated(row, insist);
    });
    connect(m_sources, &SourcesPanel::editRequested, this, [this](const TableEdit& change) {
        m_selection.edit([&](const Report& report) { m_editor.applyEdits(scriptEditsFor(report, change)); });
    });
}

Actions DataFeature::addingActions()
{
    return {
        newAction("Add &data files…", {Qt::CTRL | Qt::Key_D}, [this] { chooseData(); }),
        newAction("Add a sc&hema…", {}, [this] { chooseSchema(); }),
        newAction("&Paste cells as a table…", {Qt::CTRL | Qt::SHIFT | Qt::Key_V}, [this] { pasteTable(); }),
    };
}

std::vector<std::string> DataFeature::openTables() const
{
    return m_sources->openTables();
}

void DataFeature::showSources()
{
    if (m_selection.hasSources())
        m_sources->setReport(m_selection.report());
}

void DataFeature::locate(const std::string& path)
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

void DataFeature::addData(const std::vector<DataFile>& files)
{
    if (files.empty())
        return;
    m_document.leaveExample();
    for (const DataFile& file : files)
        m_justAdded.push_back(file.path);
    m_document.addData(files);
    m_editor.setFocus();
}

void DataFeature::chooseData()
{
    const QString filter =
        "Data (*." + qs(joined(dataSuffixes(), " *.")) + " *.duckdb *.txt *.sql *.sql.gz);;All files (*)";
    const QStringList paths = QFileDialog::getOpenFileNames(&m_window, "Add data", lastFolder(), filter);
    if (paths.isEmpty())
        return;
    rememberFolderOf(paths[0]);
    attempt(m_window, "Cannot add the data", [&] {
        if (paths.size() == 1 && !isDuckdbFile(paths[0]) && formatOf(paths[0].toStdString()).hasOptions)
            editOptions(paths[0].toStdString());
        else
            add(paths);
    });
}

void DataFeature::chooseSchema()
{
    const QString path = QFileDialog::getOpenFileName(&m_window, "Add the declarations of a script or a dump",
                                                      lastFolder(), "SQL (*.sql *.sql.gz *.ddl);;All files (*)");
    if (path.isEmpty())
        return;
    rememberFolderOf(path);
    addData({{.path = path.toStdString(), .schemaOnly = true}});
}

void DataFeature::add(const QStringList& paths)
{
    std::vector<DataFile> data;
    for (const QString& dropped : paths) {
        const std::string path = dropped.toStdString();
        if (isDuckdbFile(dropped)) {
            emit databaseOffered(path);
        } else if (fileSuffix(path) == "json") {
            attempt(m_window, "Cannot add the file", [&] {
                if (readFile(path, 4096).find("\"inputs\"") == std::string::npos)
                    m_document.addModels({path});
                else
                    m_document.change([&path](DocumentContent& content) { content.events = path; });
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

void DataFeature::editOptions(const std::string& path)
{
    const std::vector<DataFile>& files = m_document.options().files;
    const auto known = std::ranges::find(files, path, &DataFile::path);
    auto* dialog = new ImportDialog(known == files.end() ? DataFile{path} : *known, std::nullopt, &m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { addData({dialog->file()}); });
    dialog->open();
}

void DataFeature::showProblems()
{
    const Report& report = *m_selection.report();
    m_missing.clear();
    std::vector<std::string> names;
    for (const FileProblem& problem : report.fileProblems) {
        if (problem.ambiguous && std::erase(m_justAdded, problem.path) > 0)
            editOptions(problem.path);
        if (!problem.inEnginePart && !problem.path.empty() && !fileExists(problem.path)) {
            m_missing.push_back(problem.path);
            names.push_back(fileName(problem.path));
        }
    }
    if (std::ranges::any_of(report.fileNotices,
                            [this](const FileNotice& notice) { return contains(m_justAdded, notice.path); }))
        emit noticesRequested();
    m_justAdded.clear();
    if (names.empty())
        m_missingBar->hide();
    else
        m_missingBar->say(qs(shortened(listed(names), 120))
                          + (names.size() == 1 ? " is missing, so its rows are not counted."
                                               : " are missing, so their rows are not counted."));
}

void DataFeature::pasteTable()
{
    auto* dialog = new ImportDialog({"", "pasted"}, QApplication::clipboard()->text().toStdString(), &m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        ImportedTable table = dialog->table();
        table.definition.name = dialog->file().name.empty() ? "pasted" : dialog->file().name;
        declare(table);
    });
    dialog->open();
}

void DataFeature::declare(const ImportedTable& pasted)
{
    const bool fresh = m_document.isUntouchedExample() || !m_selection.report();
    const Dialect dialect = fresh ? standardDialect() : m_selection.report()->script->dialect;
    m_declaring.start([pasted, dialect](const Progress& progress) { return declarationOf(pasted, dialect, progress); },
                      [this](const std::string& sql) {
                          m_document.leaveExample();
                          m_editor.applyEdits({{{0, 0}, sql}});
                      },
                      [this](const std::string& message) { say(qs(message)); });
}

}  // namespace joinlens
