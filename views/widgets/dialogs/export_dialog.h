#pragma once

#include "views/export/export_file.h"
#include "views/widgets/latest_task.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace joinlens {

class PictureView;

/// Chooses what goes into an exported diagram, with a live preview.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    /// It starts with those choices. `path` is the file to offer, without its ending.
    ExportDialog(PictureSubject subject, const ExportChoices& choices, QString path, QWidget* parent);

    void saveAs(const QString& path);
    void copy();

signals:
    void exported(const QString& message);
    /// The user has changed something, or has exported with them.
    void chosen(const joinlens::ExportChoices& choices);

private:
    QComboBox* addChoice(QFormLayout* form, const QString& name, const QStringList& choices);
    void addChoices(QFormLayout* form, const ExportChoices& choices);
    void addSwitches(QFormLayout* form, const ExportChoices& choices);
    void addPictureChoice(QFormLayout* form, const PictureKind& wanted);
    const ExportFormat& format() const;
    ExportChoices choices() const;
    void follow();
    void updateOptions();
    void updatePreview();
    void chooseFileAndSave();
    void fail(const std::string& message);

    PictureSubject m_subject;
    ExportOptions m_options;
    QString m_path;
    QComboBox* m_picture = nullptr;
    QComboBox* m_format = nullptr;
    QComboBox* m_theme = nullptr;
    QComboBox* m_scale = nullptr;
    QComboBox* m_paper = nullptr;
    std::vector<QCheckBox*> m_switches;  // In the order of `exportSwitches`.
    QLineEdit* m_title;
    QLabel* m_pageNote;
    PictureView* m_preview;
    QPlainTextEdit* m_text;
    LatestTask m_drawing;
    LatestTask m_saving;
};

}  // namespace joinlens
