#pragma once

#include "app/window/data_actions.h"
#include "app/window/recovery.h"

namespace joinlens {

/// Opening and saving the document: the dialogs around that, and their error messages.
class FileActions : public QObject {
    Q_OBJECT

public:
    FileActions(QWidget& window, Document& document, DataActions& data, const Panels& panels);

    /// Asks about unsaved changes. False if the user would rather stay.
    bool mayDiscard();
    void newScript();
    void chooseAndOpen();
    /// A path, `example:ID` or `lesson:ID`.
    void open(const std::string& source);
    /// In place of what is open, without asking about that. It offers to load a script of many rows as data.
    void startWith(DocumentFile file);
    /// Scripts are opened. Dumps and all else are added.
    void drop(const QStringList& paths);
    bool save();
    bool saveAs();
    bool saveTo(const std::string& path);
    QStringList recentFiles() const;
    void offerRecovery();
    /// The folder that was last used, with the document's name but no ending.
    QString suggestedPath() const;

signals:
    void message(const QString& text);
    /// The document is now work that a crash left.
    void recovered();

private:
    void followOwnFile();
    void reload();
    void addToRecentFiles(const std::string& path);

    QWidget& m_window;
    Document& m_document;
    DataActions& m_data;
    NoticeBar* m_changedBar;
    Recovery m_recovery;
};

}  // namespace joinlens
