#pragma once

#include "model/workspace/document_file.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace joinlens {

class SqlEditor;

/// The script with its data files, models and settings. The text and its undo history are the editor's.
class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(SqlEditor& editor);

    /// With the editor's text as it is now.
    Request request() const;
    const Request& options() const { return m_file.request; }
    QString title() const;
    const std::string& path() const { return m_file.path; }
    Encoding encoding() const { return m_file.encoding; }
    bool isModified() const;
    /// An example that has not been changed, which can give way without asking.
    bool isUntouchedExample() const;

    void replaceWith(DocumentFile file);
    /// Throws `FileError`.
    void saveAs(const std::string& path);

    /// Changes anything but the script, as a step in the editor's history.
    void change(const std::function<void(Request&)>& edit);
    /// Replaces the options of a file that is there already.
    void addData(const std::vector<DataFile>& files);
    void addModels(const std::vector<std::string>& paths);
    /// A data file, a model or the records.
    void removeFile(const std::string& path);

signals:
    /// Anything that a report depends on.
    void changed();
    void replaced();
    void titleChanged();

private:
    void watchFiles();

    SqlEditor& m_editor;
    DocumentFile m_file;
    std::string m_savedScript;
    std::vector<Request> m_steps;  // For each step in the history, the options on its other side.
    QFileSystemWatcher m_watcher;
    QTimer m_settling;
    std::string m_stamps;  // Of the watched files, as last seen.
};

}  // namespace joinlens
