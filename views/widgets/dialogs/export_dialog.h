#pragma once

#include "views/export/export_file.h"
#include "views/widgets/latest_task.h"

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLineEdit;
class QPlainTextEdit;

namespace joinlens {

class PictureView;

/// Chooses what goes into an exported diagram, with a live preview.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    /// `path` is the file to offer, without its ending.
    ExportDialog(PictureSubject subject, const PictureKind& picture, const QString& title, QString path,
                 QWidget* parent);

    void saveAs(const QString& path);
    void copy();

signals:
    void exported(const QString& message);

private:
    QComboBox* addChoice(QFormLayout* form, const QString& name, const QStringList& choices);
    void addSwitches(QFormLayout* form);
    void addPictureChoice(QFormLayout* form, const PictureKind& wanted);
    const ExportFormat& format() const;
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
    QLineEdit* m_title;
    PictureView* m_preview;
    QPlainTextEdit* m_text;
    LatestTask m_drawing;
    LatestTask m_saving;
};

}  // namespace joinlens
