#pragma once

#include "app/document.h"
#include "app/presenter.h"

namespace joinlens {

/// Opening, saving, adding data and models, and exporting: the dialogs around them, and their error messages.
class FileActions : public QObject {
    Q_OBJECT

public:
    FileActions(QWidget& window, Document& document, const Presenter& presenter, const Panels& panels);

    /// Asks about unsaved changes. False if the user would rather stay.
    bool mayDiscard();
    void newScript();
    void chooseAndOpen();
    /// A path, or `example:ID`.
    void open(const std::string& source);
    bool save();
    bool saveAs();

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
    void chooseAndExport();
    void exportTo(const QString& path);

signals:
    void message(const QString& text);

private:
    void addData(const std::vector<DataFile>& files);
    void leaveExample();
    bool attempt(const QString& what, const std::function<void()>& action);
    QString folder() const;
    void remember(const QString& path);

    QWidget& m_window;
    Document& m_document;
    const Presenter& m_presenter;
    const Panels& m_panels;
    std::vector<std::string> m_justAdded;
};

}  // namespace joinlens
