#include "app/document.h"

#include "views/editor/sql_editor.h"
#include "views/theme.h"

#include <QFileInfo>

namespace joinlens {

Document::Document(SqlEditor& editor) : m_editor(editor)
{
    // A file that is being written changes many times, and is often replaced by another.
    m_settling.setSingleShot(true);
    m_settling.setInterval(250);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_settling, qOverload<>(&QTimer::start));
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, &m_settling, qOverload<>(&QTimer::start));
    connect(&m_settling, &QTimer::timeout, this, [this] {
        const std::string before = m_stamps;
        watchFiles();
        if (m_stamps != before)
            emit changed();
    });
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
    if (!m_saved || m_editor.script() != m_saved->request.script || m_file.pins != m_saved->pins)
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
    markUnmodified();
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
        for (DataFile& file : request.files) {
            // The table keeps the name that the queries know it by.
            if (file.path == path && file.name.empty() && fileStem(path) != fileStem(replacement)
                && contains(std::array{"csv", "tsv"}, fileSuffix(path)))
                file.name = fileStem(path);
            if (file.path == path)
                file.path = replacement;
        }
        std::erase_if(request.files, [](const DataFile& file) { return file.path.empty(); });
        std::ranges::replace(request.models, path, replacement);
        std::erase(request.models, "");
        if (request.events == path)
            request.events = replacement;
    });
}

void Document::watchFiles()
{
    std::vector<std::string> paths = m_file.request.models;
    if (!m_file.request.events.empty())
        paths.push_back(m_file.request.events);
    for (const DataFile& file : m_file.request.files)
        append(paths, {file.path, file.path + "-wal"});
    if (const QStringList watched = m_watcher.files() + m_watcher.directories(); !watched.isEmpty())
        m_watcher.removePaths(watched);
    m_stamps.clear();
    for (const std::string& path : paths) {
        const QFileInfo info(qs(path));
        m_stamps += fileStamp(path) + ";";
        // The folder tells when a file that is gone comes back.
        for (const QString& target : {info.absoluteFilePath(), info.absolutePath()}) {
            if (QFileInfo::exists(target))
                m_watcher.addPath(target);
        }
    }
}

}  // namespace joinlens
