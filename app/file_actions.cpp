#include "app/file_actions.h"

#include "model/report/output.h"

#include "views/dialogs/import_dialog.h"
#include "views/editor/sql_editor.h"

#include <QApplication>
#include <QClipboard>
#include <QDirIterator>
#include <QFileDialog>
#include <QMessageBox>
#include <QSettings>

namespace joinlens {

namespace {
constexpr auto scriptFilter = "SQL script (*.sql)";
constexpr auto workspaceFilter = "Workspace, with its data links, models and pins (*.joinlens)";
constexpr auto jsonFilter = "JSON (*.json);;All files (*)";

bool holdsOnlyModels(const QString& folder)
{
    return QDir(folder).entryList(("*." + qs(joined(dataSuffixes(), " *."))).split(' '), QDir::Files).isEmpty()
           && QDirIterator(folder, {"*.json"}, QDir::Files, QDirIterator::Subdirectories).hasNext();
}
}  // namespace

FileActions::FileActions(QWidget& window, Document& document, const Presenter& presenter, const Panels& panels)
    : m_window(window), m_document(document), m_presenter(presenter), m_panels(panels), m_recovery(document)
{
}

bool FileActions::attempt(const QString& what, const std::function<void()>& action)
{
    try {
        action();
        return true;
    } catch (const FileError& error) {
        QMessageBox::warning(&m_window, what, plainTip(error.what()));
        return false;
    }
}

QString FileActions::folder() const
{
    return QSettings().value("folder", QDir::currentPath()).toString();
}

void FileActions::remember(const QString& path)
{
    QSettings().setValue("folder", QFileInfo(path).absolutePath());
}

QString FileActions::suggestedPath() const
{
    const QString place = m_document.path().empty() ? folder() : QFileInfo(qs(m_document.path())).absolutePath();
    return QDir(place).filePath(qs(fileStem(m_document.title().toStdString())));
}

QStringList FileActions::recentFiles() const
{
    return QSettings().value("recent").toStringList();
}

void FileActions::addToRecentFiles(const std::string& path)
{
    constexpr qsizetype mostRecent = 10;
    QStringList recent = QStringList(QFileInfo(qs(path)).absoluteFilePath()) + recentFiles();
    recent.removeDuplicates();
    QSettings().setValue("recent", recent.mid(0, mostRecent));
}

void FileActions::offerRecovery()
{
    m_recovery.offerLeftovers([this](const DocumentFile& work) {
        QMessageBox question(QMessageBox::Question, "Recover unsaved work",
                             plainTip("JoinLens ended with unsaved changes to "
                                      + (work.name.empty() ? "a new script" : qs(fileName(work.name)))
                                      + ". Recover them?"),
                             QMessageBox::Yes | QMessageBox::Discard, &m_window);
        // Closing the question must not throw the work away.
        question.setEscapeButton(QMessageBox::Yes);
        if (question.exec() == QMessageBox::Discard)
            return false;
        m_document.replaceWith(work, true);
        return true;
    });
}

void FileActions::locate(const std::string& path)
{
    const QString title = "Locate " + qs(fileName(path));
    const QString found = fileSuffix(path).empty() && contains(m_document.options().models, path)
                              ? QFileDialog::getExistingDirectory(&m_window, title, folder())
                              : QFileDialog::getOpenFileName(&m_window, title, folder());
    if (found.isEmpty())
        return;
    remember(found);
    m_document.relink(path, found.toStdString());
}

bool FileActions::mayDiscard()
{
    if (!m_document.isModified())
        return true;
    const auto answer =
        QMessageBox::question(&m_window, "Unsaved changes", plainTip("Save the changes to " + m_document.title() + "?"),
                              QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void FileActions::newScript()
{
    if (mayDiscard())
        m_document.replaceWith({});
}

void FileActions::chooseAndOpen()
{
    const QString path = QFileDialog::getOpenFileName(
        &m_window, "Open", folder(), "Scripts, workspaces and lessons (*.sql *.joinlens *.lesson);;All files (*)");
    if (path.isEmpty())
        return;
    remember(path);
    open(path.toStdString());
}

void FileActions::open(const std::string& source)
{
    attempt("Cannot open", [&] {
        DocumentFile file = openDocument(source);
        if (!mayDiscard())
            return;
        // The user's own data and models stay for their next script.
        if (!file.example && !isWorkspacePath(source) && !m_document.isUntouchedExample()) {
            file.request.files = m_document.options().files;
            file.request.models = m_document.options().models;

            file.request.settings = file.request.models.empty() ? kylin::Settings() : m_document.options().settings;
            file.request.maxRows = m_document.options().maxRows;
        }
        const bool guessed = file.encoding == Encoding::Windows1252;
        if (QFileInfo::exists(qs(source)))
            addToRecentFiles(source);
        m_document.replaceWith(std::move(file));
        if (guessed)
            emit message("The script is not valid UTF-8 or UTF-16, so it is read as Windows-1252.");
    });
}

bool FileActions::save()
{
    return m_document.path().empty() || m_document.needsWorkspace() ? saveAs() : saveTo(m_document.path());
}

bool FileActions::saveAs()
{
    const Request& options = m_document.options();
    const bool workspace = isWorkspacePath(m_document.path()) || m_document.needsWorkspace()
                           || (m_document.path().empty()
                               && (!options.files.empty() || !options.models.empty() || !options.events.empty()));
    QFileDialog dialog(&m_window,
                       m_document.needsWorkspace() ? "Save as a workspace, to keep the pins and models" : "Save as",
                       suggestedPath() + (workspace ? ".joinlens" : ".sql"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters({workspace ? workspaceFilter : scriptFilter, workspace ? scriptFilter : workspaceFilter});
    dialog.setDefaultSuffix(workspace ? "joinlens" : "sql");
    connect(&dialog, &QFileDialog::filterSelected, this,
            [&dialog](const QString& filter) { dialog.setDefaultSuffix(filter == scriptFilter ? "sql" : "joinlens"); });
    if (dialog.exec() != QDialog::Accepted)
        return false;
    remember(dialog.selectedFiles().at(0));
    return saveTo(dialog.selectedFiles().at(0).toStdString());
}

bool FileActions::saveTo(const std::string& path)
{
    if (!attempt("Cannot save", [&] { m_document.saveAs(path); }))
        return false;
    addToRecentFiles(path);
    emit message(m_document.needsWorkspace() ? "Saved the script. Pins and written models are kept only in a workspace."
                                             : "Saved " + qs(path));
    return true;
}

// An example's own tables would hide the user's.
void FileActions::leaveExample()
{
    if (m_document.isUntouchedExample())
        m_document.replaceWith({});
}

void FileActions::addData(const std::vector<DataFile>& files)
{
    if (files.empty())
        return;
    leaveExample();
    for (const DataFile& file : files)
        m_justAdded.push_back(file.path);
    m_document.addData(files);
    m_panels.editor->setFocus();
}

void FileActions::chooseData()
{
    const QString filter = "Data (*." + qs(joined(dataSuffixes(), " *.")) + " *.txt);;All files (*)";
    const QStringList paths = QFileDialog::getOpenFileNames(&m_window, "Add data", folder(), filter);
    if (paths.isEmpty())
        return;
    remember(paths[0]);
    attempt("Cannot add the data", [&] {
        if (paths.size() == 1 && formatOf(paths[0].toStdString()) != DataFormat::Sqlite)
            editOptions(paths[0].toStdString());
        else
            drop(paths);
    });
}

void FileActions::chooseModels(bool wholeFolder)
{
    QStringList chosen =
        wholeFolder
            ? QStringList(QFileDialog::getExistingDirectory(&m_window, "Add a folder of Kylin models", folder()))
            : QFileDialog::getOpenFileNames(&m_window, "Add Kylin models", folder(),
                                            "Models (*.json *.sql);;All files (*)");
    chosen.removeAll(QString());
    if (!chosen.isEmpty())
        leaveExample();
    for (const QString& path : std::as_const(chosen)) {
        remember(path);
        m_document.addModels({path.toStdString()});
    }
}

void FileActions::chooseEvents()
{
    const QString path =
        QFileDialog::getOpenFileName(&m_window, "Add a test runner's input.json", folder(), jsonFilter);
    if (path.isEmpty())
        return;
    remember(path);
    m_document.change([&path](Request& request) { request.events = path.toStdString(); });
}

void FileActions::chooseAndSaveOutputs()
{
    const QString path = QFileDialog::getSaveFileName(&m_window, "Save the output records",
                                                      QDir(folder()).filePath("output.json"), jsonFilter);
    if (!path.isEmpty() && attempt("Cannot save", [&] {
            writeFile(path.toStdString(), testRunnerOutputs(*m_presenter.shownReport()));
        }))
        emit message("Saved " + path);
}

void FileActions::drop(const QStringList& paths)
{
    std::vector<DataFile> data;
    for (const QString& dropped : paths) {
        const std::string path = dropped.toStdString();
        if (isDocumentPath(path)) {
            open(path);
        } else if (fileSuffix(path) == "json") {
            attempt("Cannot add the file", [&] {
                if (readFile(path, 4096).find("\"inputs\"") == std::string::npos)
                    m_document.addModels({path});
                else
                    m_document.change([&path](Request& request) { request.events = path; });
            });
        } else {
            attempt("Cannot add the data", [&] {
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

void FileActions::editOptions(const std::string& path)
{
    const std::vector<DataFile>& files = m_document.options().files;
    const auto known = std::ranges::find(files, path, &DataFile::path);
    auto* dialog = new ImportDialog(known == files.end() ? DataFile{path} : *known, std::nullopt, &m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { addData({dialog->file()}); });
    dialog->open();
}

void FileActions::askAboutAmbiguousFiles(const Report& report)
{
    for (const FileProblem& problem : report.fileProblems) {
        if (problem.ambiguous && contains(m_justAdded, problem.path))
            editOptions(problem.path);
    }
    m_justAdded.clear();
}

void FileActions::pasteTable()
{
    auto* dialog = new ImportDialog({"", "pasted"}, QApplication::clipboard()->text().toStdString(), &m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        ImportedTable table = dialog->table();
        table.definition.name = dialog->file().name.empty() ? "pasted" : dialog->file().name;
        const bool fresh = m_document.isUntouchedExample() || !m_presenter.report();
        const Dialect dialect = fresh ? Dialect::Standard : m_presenter.report()->script->dialect;
        leaveExample();
        m_panels.editor->applyEdits({{{0, 0}, declarationOf(table, dialect)}});
    });
    dialog->open();
}

}  // namespace joinlens
