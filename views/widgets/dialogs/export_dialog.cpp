#include "views/widgets/dialogs/export_dialog.h"

#include "views/export/picture_files.h"
#include "views/export/sheet.h"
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

ExportDialog::ExportDialog(PictureSubject subject, const PictureKind& picture, const QString& title, QString path,
                           QWidget* parent)
    : QDialog(parent), m_subject(std::move(subject)), m_path(std::move(path)), m_title(new QLineEdit(title)),
      m_preview(new PictureView), m_text(new QPlainTextEdit)
{
    setWindowTitle("Export");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(1060, 660);
    auto* form = new QFormLayout;
    addPictureChoice(form, picture);
    m_format = addChoice(form, "&Format", {});
    for (const ExportFormat& format : exportFormats())
        m_format->addItem(format.title);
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

void ExportDialog::addPictureChoice(QFormLayout* form, const PictureKind& wanted)
{
    m_picture = addChoice(form, "&Picture", {});
    for (const PictureKind* kind : pictureKinds()) {
        const int row = m_picture->count();
        const QString whyNot = qs(kind->whyNot(m_subject));
        m_picture->addItem(kind->exportTitle);
        QStandardItem* item = static_cast<QStandardItemModel*>(m_picture->model())->item(row);
        item->setEnabled(whyNot.isEmpty());
        item->setToolTip(whyNot);
        if (kind == &wanted && whyNot.isEmpty())
            m_picture->setCurrentIndex(row);
    }
}

const ExportFormat& ExportDialog::format() const
{
    return exportFormats().at(m_format->currentIndex());
}

void ExportDialog::updatePreview()
{
    m_options.picture = pictureKinds().at(m_picture->currentIndex());
    m_options.title = m_title->text().trimmed().toStdString();
    m_options.dark = m_theme->currentIndex() == 1;
    m_options.scale = scales.at(m_scale->currentIndex());
    const bool asText = format().previewsAsText;
    m_preview->setVisible(!asText);
    m_text->setVisible(asText);
    m_drawing.start(
        [subject = m_subject, options = m_options, asText, write = format().write](const Progress& progress) {
            return asText ? std::pair(Picture(), write(subject, options, progress))
                          : std::pair(sheetOf(subject, options, progress), QByteArray());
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
    const QString suffix = qs(format().suffix);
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
            exportFile(subject, options, file, progress);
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
    m_saving.start(
        [subject = m_subject, options = m_options, chosen = format()](const Progress& progress) {
            if (chosen.mimeType)
                return std::pair(chosen.write(subject, options, progress), QImage());
            const Picture sheet = sheetOf(subject, options, progress);
            return std::pair(svgOf(sheet, options.scale), imageOf(sheet, options.scale));
        },
        [this, mimeType = format().mimeType](const std::pair<QByteArray, QImage>& made) {
            auto* data = new QMimeData;
            data->setData(mimeType ? mimeType : "image/svg+xml", made.first);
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
