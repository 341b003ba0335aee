#pragma once

#include "app/document.h"
#include "app/presenter.h"
#include "app/recovery.h"

namespace joinlens {

/// Opening, saving, and adding data, models and records: the dialogs around them, and their error messages.
class FileActions : public QObject {
    Q_OBJECT

public:
    FileActions(QWidget& window, Document& document, const Presenter& presenter, const Panels& panels);

    /// Asks about unsaved changes. False if the user would rather stay.
    bool mayDiscard();
    void newScript();
    void chooseAndOpen();
    /// A path, `example:ID` or `lesson:ID`.
    void open(const std::string& source);
    bool save();
    bool saveAs();
    bool saveTo(const std::string& path);
    QStringList recentFiles() const;
    void offerRecovery();
    /// Asks where a file that cannot be found is now.
    void locate(const std::string& path);
    /// The folder that was last used, with the document's name but no ending.
    QString suggestedPath() const;

    void chooseData();
    void chooseModels(bool folder);
    void chooseEvents();
    /// Scripts are opened, JSON is taken for records or models, and all else for data.
    void drop(const QStringList& paths);
    void pasteTable();
    void editOptions(const std::string& path);
    /// Opens the preview for a file that was just added and cannot be read without a choice.
    void askAboutAmbiguousFiles(const Report& report);

    void chooseAndSaveOutputs();

signals:
    void message(const QString& text);

private:
    void addData(const std::vector<DataFile>& files);
    void leaveExample();
    bool attempt(const QString& what, const std::function<void()>& action);
    QString folder() const;
    void remember(const QString& path);
    void addToRecentFiles(const std::string& path);

    QWidget& m_window;
    Document& m_document;
    const Presenter& m_presenter;
    const Panels& m_panels;
    std::vector<std::string> m_justAdded;
    Recovery m_recovery;
};

}  // namespace joinlens
