#include "views/widgets/dialogs/export_dialog.h"

#include "views/export/export_file.h"
#include "views/export/picture_files.h"
#include "views/widgets/picture_view.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include <QStandardItemModel>

namespace joinlens {

namespace {
constexpr std::array scales{0.5, 1.0, 1.5, 2.0, 4.0};
}

ExportDialog::ExportDialog(ExportSubject subject, PictureKind picture, const QString& title, QString path,
                           QWidget* parent)
    : QDialog(parent), m_subject(std::move(subject)), m_path(std::move(path)), m_title(new QLineEdit(title)),
      m_preview(new PictureView), m_text(new QPlainTextEdit)
{
    setWindowTitle("Export");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(1060, 660);
    auto* form = new QFormLayout;
    m_picture = addChoice(form, "&Picture",
                          {"Join tree", "Table graph", "Row matching", "Waterfall", "Timeline", "Model match"});
    for (int i = 0; i < m_picture->count(); ++i) {
        const QString why = qs(whyNoPicture(m_subject, static_cast<PictureKind>(i)));
        QStandardItem* item = static_cast<QStandardItemModel*>(m_picture->model())->item(i);
        item->setEnabled(why.isEmpty());
        item->setToolTip(why);
    }
    m_picture->setCurrentIndex(whyNoPicture(m_subject, picture).empty() ? static_cast<int>(picture) : 0);
    m_format = addChoice(form, "&Format", {"SVG", "PNG", "PDF", "Mermaid", "HTML report"});
    form->addRow("&Title", m_title);
    m_theme = addChoice(form, "Colo&urs", {"Light", "Dark"});
    m_scale = addChoice(form, "Scal&e", {"50%", "100%", "150%", "200%", "400%"});
    m_scale->setCurrentIndex(1);
    addSwitches(form);

    auto* save = new QPushButton("&Save…");
    auto* copyButton = new QPushButton("&Copy");
    save->setObjectName("primary");
    save->setDefault(true);
    auto* closeButton = new QPushButton("Close");
    connect(closeButton, &QPushButton::clicked, this, &QDialog::reject);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(closeButton);
    buttons->addWidget(copyButton);
    buttons->addWidget(save);
    auto* side = new QVBoxLayout;
    side->addLayout(form);
    side->addStretch();
    side->addLayout(buttons);
    auto* whole = new QHBoxLayout(this);
    whole->setSpacing(14);
    whole->addLayout(side);
    whole->addWidget(m_preview, 1);
    whole->addWidget(m_text, 1);
    m_preview->setAccessibleName("Preview");
    m_preview->showAsSheet();
    m_text->setAccessibleName("Preview");
    m_text->setReadOnly(true);
    m_text->setFont(theme::font(TextStyle::Mono));

    connect(save, &QPushButton::clicked, this, &ExportDialog::chooseFileAndSave);
    connect(copyButton, &QPushButton::clicked, this, &ExportDialog::copy);
    connect(m_title, &QLineEdit::textChanged, this, &ExportDialog::updatePreview);
    for (QComboBox* choice : {m_picture, m_format, m_theme, m_scale})
        connect(choice, &QComboBox::currentIndexChanged, this, &ExportDialog::updatePreview);
    updatePreview();
}

QComboBox* ExportDialog::addChoice(QFormLayout* form, const QString& name, const QStringList& choices)
{
    auto* box = new QComboBox;
    box->addItems(choices);
    box->setAccessibleName(QString(name).remove('&'));
    form->addRow(name, box);
    return box;
}

void ExportDialog::addSwitches(QFormLayout* form)
{
    for (const auto& [text, flag] : {std::pair{"Findings as callouts", &ExportOptions::callouts},
                                     {"Legend", &ExportOptions::legend},
                                     {"SQL", &ExportOptions::sql},
                                     {"Key tables", &ExportOptions::keyTables},
                                     {"Hide the data's values", &ExportOptions::hideValues},
                                     {"Footer with dialect and data", &ExportOptions::footer}}) {
        const QString key = QString("export/") + text;
        auto* box = new QCheckBox(text);
        box->setChecked(m_options.*flag = QSettings().value(key, m_options.*flag).toBool());
        form->addRow(box);
        connect(box, &QCheckBox::toggled, this, [this, key, member = flag](bool on) {
            QSettings().setValue(key, m_options.*member = on);
            updatePreview();
        });
    }
}

FileFormat ExportDialog::format() const
{
    return static_cast<FileFormat>(m_format->currentIndex());
}

void ExportDialog::updatePreview()
{
    m_options.picture = static_cast<PictureKind>(m_picture->currentIndex());
    m_options.title = m_title->text().trimmed().toStdString();
    m_options.dark = m_theme->currentIndex() == 1;
    m_options.scale = scales.at(m_scale->currentIndex());
    const bool asText = format() == FileFormat::Mermaid;
    m_preview->setVisible(!asText);
    m_text->setVisible(asText);
    m_drawing.start(
        [subject = m_subject, options = m_options, asText](const Progress& progress) {
            SqliteHost engine(progress);
            return asText ? std::pair(Picture(), exportedBytes(engine, subject, options, FileFormat::Mermaid))
                          : std::pair(sheetOf(engine, subject, options), QByteArray());
        },
        [this](const std::pair<Picture, QByteArray>& drawn) {
            m_preview->setPicture(drawn.first);
            m_preview->fit();
            m_text->setPlainText(drawn.second);
        },
        [this](const std::string& message) {
            m_preview->setPicture({});
            m_preview->setPlaceholder(qs(message));
            m_text->setPlainText(qs(message));
        });
}

void ExportDialog::chooseFileAndSave()
{
    const QString suffix = fileSuffixes.at(m_format->currentIndex());
    QFileDialog dialog(this, "Export", m_path + '.' + suffix, m_format->currentText() + " (*." + suffix + ')');
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    if (dialog.exec() == QDialog::Accepted)
        saveAs(dialog.selectedFiles().at(0));
}

void ExportDialog::saveAs(const QString& path)
{
    m_saving.start(
        [subject = m_subject, options = m_options, file = path.toStdString()](const Progress& progress) {
            SqliteHost engine(progress);
            exportFile(engine, subject, options, file);
            return true;
        },
        [this, path](bool /*saved*/) {
            emit exported("Exported " + path);
            accept();
        },
        [this](const std::string& message) { fail(message); });
}

// Programs differ in what they paste, so a picture goes as both an image and SVG.
void ExportDialog::copy()
{
    const FileFormat chosen = format() < FileFormat::Mermaid ? FileFormat::Svg : format();
    m_saving.start(
        [subject = m_subject, options = m_options, chosen](const Progress& progress) {
            SqliteHost engine(progress);
            return std::pair(exportedBytes(engine, subject, options, chosen),
                             chosen == FileFormat::Svg ? imageOf(sheetOf(engine, subject, options), options.scale)
                                                       : QImage());
        },
        [this, chosen](const std::pair<QByteArray, QImage>& made) {
            auto* data = new QMimeData;
            data->setData(chosen == FileFormat::Svg ? "image/svg+xml"
                                                    : (chosen == FileFormat::Html ? "text/html" : "text/plain"),
                          made.first);
            if (!made.second.isNull())
                data->setImageData(made.second);
            QApplication::clipboard()->setMimeData(data);
            emit exported("Copied to the clipboard.");
            accept();
        },
        [this](const std::string& message) { fail(message); });
}

void ExportDialog::fail(const std::string& message)
{
    QMessageBox::warning(this, "Cannot export", plainTip(qs(message)));
}

}  // namespace joinlens
