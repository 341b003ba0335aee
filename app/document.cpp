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
    connect(&editor, &QsciScintilla::modificationChanged, this, &Document::titleChanged);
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
    return m_editor.isModified();
}

bool Document::isUntouchedExample() const
{
    return m_file.example && !isModified();
}

void Document::replaceWith(DocumentFile file)
{
    m_file = std::move(file);
    m_editor.load(std::exchange(m_file.request.script, {}));
    if (m_file.example)
        m_editor.setCursorOffset(std::max(m_editor.length() - 1, 0));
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
    saved.request.script.clear();
    m_file = std::move(saved);
    m_editor.setModified(false);
    emit titleChanged();
}

void Document::setDialect(std::optional<Dialect> dialect)
{
    m_file.request.dialect = dialect;
    emit changed();
}

void Document::setOptimization(bool on)
{
    m_file.request.settings.optimization = on;
    emit changed();
}

void Document::setMaxRows(std::size_t rows)
{
    m_file.request.maxRows = rows;
    emit changed();
}

void Document::addData(const std::vector<DataFile>& files)
{
    std::vector<DataFile>& own = m_file.request.files;
    for (const DataFile& file : files) {
        const auto same = std::ranges::find(own, file.path, &DataFile::path);
        (same == own.end() ? own.emplace_back() : *same) = file;
    }
    watchFiles();
    emit changed();
}

void Document::addModels(const std::vector<std::string>& paths)
{
    for (const std::string& path : paths)
        appendOnce(m_file.request.models, path);
    watchFiles();
    emit changed();
}

void Document::removeFile(const std::string& path)
{
    std::erase_if(m_file.request.files, [&path](const DataFile& file) { return file.path == path; });
    std::erase(m_file.request.models, path);
    watchFiles();
    emit changed();
}

void Document::watchFiles()
{
    std::vector<std::string> paths = m_file.request.models;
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
