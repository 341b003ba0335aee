#include "app/window/document.h"

#include "model/import/file_formats.h"
#include "views/pictures/theme.h"
#include "views/widgets/editor/sql_editor.h"

#include <QDir>
#include <QFileInfo>

namespace joinlens {

namespace {

std::vector<std::string> linksOf(const Request& request)
{
    std::vector<std::string> paths = request.models;
    if (!request.events.empty())
        paths.push_back(request.events);
    for (const DataFile& file : request.files)
        paths.push_back(file.path);
    return paths;
}

void replaceLink(Request& request, const std::string& path, const std::string& replacement)
{
    for (DataFile& file : request.files) {
        if (file.path != path)
            continue;
        // The table keeps the name that the queries know it by.
        const bool namesItsTable = !contains(std::array{"sql", "sqlite", "sqlite3", "db", "db3"}, fileSuffix(path));
        if (file.name.empty() && namesItsTable && tableNameOfFile(path) != tableNameOfFile(replacement))
            file.name = tableNameOfFile(path);
        file.path = replacement;
    }
    std::erase_if(request.files, [](const DataFile& file) { return file.path.empty(); });
    std::ranges::replace(request.models, path, replacement);
    std::erase(request.models, "");
    if (request.events == path)
        request.events = replacement;
}

/// Where a missing file is, if it has moved along with another, or lies beside that.
std::optional<std::string> placeAfterMove(const std::string& missing, const std::string& from, const std::string& to)
{
    const QString relative =
        QFileInfo(qs(from)).absoluteDir().relativeFilePath(QFileInfo(qs(missing)).absoluteFilePath());
    for (const QString& name : {relative, qs(fileName(missing))}) {
        const QString candidate = QDir::cleanPath(QFileInfo(qs(to)).absoluteDir().filePath(name));
        if (QFileInfo::exists(candidate))
            return candidate.toStdString();
    }
    return std::nullopt;
}

}  // namespace

Document::Document(SqlEditor& editor) : m_editor(editor)
{
    // A file that is being written changes many times, and is often replaced by another. It may never come to rest.
    m_settling.setSingleShot(true);
    m_settling.setInterval(250);
    const auto settle = [this] {
        if (!m_settling.isActive())
            m_settling.start();
    };
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, settle);
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, settle);
    connect(&m_settling, &QTimer::timeout, this, &Document::noticeFileChanges);
    connect(&editor, &QsciScintilla::textChanged, this, &Document::changed);
    connect(&editor, &SqlEditor::stepSwapped, this, [this](int token) {
        std::swap(m_file.request, m_steps.at(token).first);
        std::swap(m_file.pins, m_steps.at(token).second);
        watchFiles();
        emit pinsChanged();
        emit changed();
    });
    connect(this, &Document::changed, this, &Document::titleChanged);
    connect(this, &Document::pinsChanged, this, &Document::titleChanged);
}

Request Document::request() const
{
    Request request = m_file.request;
    request.script = m_editor.script();
    return request;
}

DocumentFile Document::file() const
{
    DocumentFile whole = m_file;
    whole.request.script = m_editor.script();
    return whole;
}

QString Document::title() const
{
    return m_file.name.empty() ? "untitled.sql" : qs(fileName(m_file.name));
}

bool Document::isModified() const
{
    if (!m_saved || m_fileIsGone || m_editor.script() != m_saved->request.script || m_file.pins != m_saved->pins)
        return true;
    return isWorkspacePath(m_file.path) ? request() != m_saved->request
                                        : m_file.request.writtenModels != m_saved->request.writtenModels;
}

bool Document::needsWorkspace() const
{
    return !isWorkspacePath(m_file.path) && (!m_file.pins.empty() || !m_file.request.writtenModels.empty());
}

bool Document::isUntouchedExample() const
{
    return m_file.example && !isModified();
}

void Document::replaceWith(DocumentFile file, bool unsaved)
{
    m_saved = unsaved ? std::nullopt : std::optional(file);
    m_file = std::move(file);
    m_editor.load(std::exchange(m_file.request.script, {}));
    m_steps.clear();
    m_fileIsGone = false;
    m_ownStamp = fileStamp(m_file.path);
    if (m_file.example)
        m_editor.setCursorOffset(static_cast<int>(m_editor.script().rfind("\nSELECT") + 1));
    watchFiles();
    emit replaced();
    emit pinsChanged();
    emit changed();
}

void Document::saveAs(const std::string& path)
{
    DocumentFile saved = file();
    saveDocument(saved, path);
    saved.request.script.clear();
    m_file = std::move(saved);
    m_fileIsGone = false;
    m_ownStamp = fileStamp(path);
    watchFiles();
    markUnmodified();
}

void Document::reload()
{
    DocumentFile fresh =
        openDocument(m_file.path, m_file.encoding.isUnicode() ? Encoding::windows1252() : m_file.encoding);
    if (isWorkspacePath(m_file.path)) {
        fresh.request.maxMemory = m_file.request.maxMemory;
    } else {
        Request kept = m_file.request;
        kept.script = std::move(fresh.request.script);
        fresh.request = std::move(kept);
    }
    const int cursor = m_editor.cursorOffset();
    replaceWith(std::move(fresh));
    m_editor.setCursorOffset(cursor);
}

void Document::markUnmodified()
{
    m_saved = file();
    emit titleChanged();
}

void Document::addStep()
{
    m_steps.emplace_back(m_file.request, m_file.pins);
    m_editor.addStep(static_cast<int>(m_steps.size()) - 1);
}

void Document::change(const std::function<void(Request&)>& edit)
{
    addStep();
    edit(m_file.request);
    watchFiles();
    emit changed();
}

void Document::changePins(const std::function<void(Pins&)>& edit)
{
    addStep();
    edit(m_file.pins);
    emit pinsChanged();
}

void Document::addData(const std::vector<DataFile>& files)
{
    change([&files](Request& request) {
        for (const DataFile& file : files) {
            const auto same = std::ranges::find(request.files, file.path, &DataFile::path);
            (same == request.files.end() ? request.files.emplace_back() : *same) = file;
        }
    });
}

void Document::addModels(const std::vector<std::string>& paths)
{
    change([&paths](Request& request) {
        for (const std::string& path : paths)
            appendOnce(request.models, path);
    });
}

void Document::relink(const std::string& path, const std::string& replacement)
{
    change([&](Request& request) {
        replaceLink(request, path, replacement);
        if (replacement.empty())
            return;
        for (const std::string& other : linksOf(request)) {
            const std::optional<std::string> found =
                fileExists(other) ? std::nullopt : placeAfterMove(other, path, replacement);
            if (found && !contains(linksOf(request), *found))
                replaceLink(request, other, *found);
        }
    });
}

void Document::noticeFileChanges()
{
    const std::string before = m_stamps;
    watchFiles();
    if (m_stamps != before)
        emit dataChanged();
    const std::string ownStamp = fileStamp(m_file.path);
    if (m_file.path.empty() || std::exchange(m_ownStamp, ownStamp) == ownStamp)
        return;
    // The editor may now hold the only copy.
    m_fileIsGone = !fileExists(m_file.path);
    emit titleChanged();
    emit fileTouched();
}

void Document::watchFiles()
{
    std::vector<std::string> paths = linksOf(m_file.request);
    for (const DataFile& file : m_file.request.files)
        paths.push_back(file.path + "-wal");
    m_stamps.clear();
    for (const std::string& path : paths)
        m_stamps += fileStamp(path) + ";";
    if (!m_file.path.empty())
        paths.push_back(m_file.path);
    if (const QStringList watched = m_watcher.files() + m_watcher.directories(); !watched.isEmpty())
        m_watcher.removePaths(watched);
    for (const std::string& path : paths) {
        const QFileInfo info(qs(path));
        // The folder tells when a file that is gone comes back.
        for (const QString& target : {info.absoluteFilePath(), info.absolutePath()}) {
            if (QFileInfo::exists(target))
                m_watcher.addPath(target);
        }
    }
}

}  // namespace joinlens
