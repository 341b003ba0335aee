#include "app/file_actions.h"

#include "model/report/output.h"
#include "views/diagram/picture_files.h"
#include "views/diagram/picture_view.h"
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
constexpr auto scriptFilter = "SQL (*.sql);;All files (*)";
constexpr auto jsonFilter = "JSON (*.json);;All files (*)";

bool holdsOnlyModels(const QString& folder)
{
    return QDir(folder).entryList(("*." + qs(joined(dataSuffixes(), " *."))).split(' '), QDir::Files).isEmpty()
           && QDirIterator(folder, {"*.json"}, QDir::Files, QDirIterator::Subdirectories).hasNext();
}
}  // namespace

FileActions::FileActions(QWidget& window, Document& document, const Presenter& presenter, const Panels& panels)
    : m_window(window), m_document(document), m_presenter(presenter), m_panels(panels)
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
    const QString path = QFileDialog::getOpenFileName(&m_window, "Open a script", folder(), scriptFilter);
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
        if (!file.example) {
            file.request.files = m_document.options().files;
            file.request.models = m_document.options().models;
            std::erase_if(file.request.models, [](const std::string& path) { return path.starts_with(':'); });
            file.request.settings = file.request.models.empty() ? kylin::Settings() : m_document.options().settings;
            file.request.maxRows = m_document.options().maxRows;
        }
        m_document.replaceWith(std::move(file));
        if (m_document.encoding() == Encoding::Windows1252)
            emit message("The script is not valid UTF-8 or UTF-16, so it is read as Windows-1252.");
    });
}

bool FileActions::save()
{
    return m_document.path().empty() ? saveAs()
                                     : attempt("Cannot save", [this] { m_document.saveAs(m_document.path()); });
}

bool FileActions::saveAs()
{
    const QString path = QFileDialog::getSaveFileName(&m_window, "Save the script",
                                                      QDir(folder()).filePath(m_document.title()), scriptFilter);
    if (path.isEmpty())
        return false;
    remember(path);
    return attempt("Cannot save", [&] { m_document.saveAs(path.toStdString()); });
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
        if (fileSuffix(path) == "sql") {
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

void FileActions::chooseAndExport()
{
    if (m_panels.currentPicture().picture().shapes.empty()) {
        emit message("There is no diagram to export yet.");
        return;
    }
    QString filter;
    QString path =
        QFileDialog::getSaveFileName(&m_window, "Export the diagram",
                                     QDir(folder()).filePath(qs(fileStem(m_document.title().toStdString())) + ".svg"),
                                     "SVG (*.svg);;PNG (*.png);;PDF (*.pdf)", &filter);
    if (path.isEmpty())
        return;
    if (!isPictureFile(path.toStdString()))
        path += '.' + filter.left(3).toLower();
    remember(path);
    exportTo(path);
}

void FileActions::exportTo(const QString& path)
{
    if (attempt("Cannot export", [&] { savePicture(m_panels.currentPicture().picture(), path.toStdString()); }))
        emit message("Exported " + path);
}

}  // namespace joinlens
