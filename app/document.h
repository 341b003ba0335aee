#pragma once

#include "model/workspace/document_file.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace joinlens {

class SqlEditor;

/// The script with its data files, models, settings and pins. The text, and the one undo history, are the editor's.
class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(SqlEditor& editor);

    /// These two have the editor's text as it is now.
    Request request() const;
    DocumentFile file() const;
    const Request& options() const { return m_file.request; }
    const Pins& pins() const { return m_file.pins; }
    const std::shared_ptr<const Lesson>& lesson() const { return m_file.lesson; }
    QString title() const;
    const std::string& path() const { return m_file.path; }
    /// Data files and settings count only in a workspace, since a script does not keep them and loses no work with
    /// them.
    bool isModified() const;
    /// Whether saving it as a script would lose pins or written models.
    bool needsWorkspace() const;
    /// An example that has not been changed, which can give way without asking.
    bool isUntouchedExample() const;

    /// `unsaved` is for recovered work, which its file does not have.
    void replaceWith(DocumentFile file, bool unsaved = false);
    /// Throws `FileError`.
    void saveAs(const std::string& path);
    void markUnmodified();
    void leaveLesson() { m_file.lesson.reset(); }

    // Each of these is one step in the history.
    void change(const std::function<void(Request&)>& edit);
    void changePins(const std::function<void(Pins&)>& edit);
    /// Replaces the options of a file that is there already.
    void addData(const std::vector<DataFile>& files);
    void addModels(const std::vector<std::string>& paths);
    /// Of a data file, a model or the records. An empty path removes it.
    void relink(const std::string& path, const std::string& replacement);
    void removeFile(const std::string& path) { relink(path, {}); }

signals:
    /// Anything that a report depends on.
    void changed();
    void pinsChanged();
    void replaced();
    /// Also whether it is modified.
    void titleChanged();

private:
    void addStep();
    void watchFiles();

    SqlEditor& m_editor;
    DocumentFile m_file;                            // Without the script.
    std::optional<DocumentFile> m_saved;            // With it.
    std::vector<std::pair<Request, Pins>> m_steps;  // For each step in the history, the state on its other side.
    QFileSystemWatcher m_watcher;
    QTimer m_settling;
    std::string m_stamps;  // Of the watched files, as last seen.
};

}  // namespace joinlens
