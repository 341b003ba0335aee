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
        std::swap(m_file.request, m_steps.at(token));
        watchFiles();
        emit changed();
    });
    connect(this, &Document::changed, this, &Document::titleChanged);
}

Request Document::request() const
{
    Request request = m_file.request;
    request.script = m_editor.script();
    return request;
}

QString Document::title() const
{
    return m_file.name.empty() ? "untitled.sql" : qs(fileName(m_file.name));
}

bool Document::isModified() const
{
    return m_editor.script() != m_savedScript;
}

bool Document::isUntouchedExample() const
{
    return m_file.example && !isModified();
}

void Document::replaceWith(DocumentFile file)
{
    m_file = std::move(file);
    m_savedScript = std::exchange(m_file.request.script, {});
    m_editor.load(m_savedScript);
    m_steps.clear();
    if (m_file.example)
        m_editor.setCursorOffset(static_cast<int>(m_savedScript.rfind("\nSELECT") + 1));
    watchFiles();
    emit replaced();
    emit titleChanged();
    emit changed();
}

void Document::saveAs(const std::string& path)
{
    DocumentFile saved = m_file;
    saved.request.script = m_editor.script();
    saveDocument(saved, path);
    m_savedScript = std::exchange(saved.request.script, {});
    m_file = std::move(saved);
    emit titleChanged();
}

void Document::change(const std::function<void(Request&)>& edit)
{
    m_steps.push_back(m_file.request);
    edit(m_file.request);
    m_editor.addStep(static_cast<int>(m_steps.size()) - 1);
    watchFiles();
    emit changed();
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

void Document::removeFile(const std::string& path)
{
    change([&path](Request& request) {
        std::erase_if(request.files, [&path](const DataFile& file) { return file.path == path; });
        std::erase(request.models, path);
        if (request.events == path)
            request.events.clear();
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
            if (!path.starts_with(':') && QFileInfo::exists(target))
                m_watcher.addPath(target);
        }
    }
}

}  // namespace joinlens
