#include "views/widgets/dialogs/marks_dialog.h"

#include "model/base/files.h"
#include "model/base/text.h"
#include "model/project/lesson_script.h"
#include "model/project/markup.h"
#include "views/widgets/dialogs/comparison_view.h"
#include "views/widgets/editor/source_view.h"
#include "views/widgets/panels/lesson_panel.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDir>
#include <QFileDialog>
#include <QHeaderView>
#include <QMessageBox>
#include <QPushButton>
#include <QScreen>
#include <QSplitter>
#include <QTreeWidget>

namespace joinlens {

using theme::TextStyle;

MarksDialog::MarksDialog(std::shared_ptr<const Lesson> lesson, std::string folder, QWidget* parent)
    : QDialog(parent), m_lesson(std::move(lesson)), m_folder(std::move(folder)), m_exercise(new QComboBox),
      m_tally(new TextLine({}, TextStyle::Bold)),
      m_skipped(new TextLine({}, TextStyle::Body, theme::colorsOf(Tone::Warning).text)), m_table(new QTreeWidget),
      m_reason(new TextLine({})), m_script(new SourceView), m_evidence(new ComparisonView),
      m_save(new QPushButton("&Save as CSV…"))
{
    setWindowTitle("Marks: " + qs(m_lesson->title));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(QSize(1180, 760).boundedTo(screen()->availableSize() - QSize(40, 60)));
    for (const LessonStep* exercise : m_lesson->exercises())
        m_exercise->addItem(QString("%1. ").arg(m_exercise->count() + 1)
                            + qs(shortened(withoutMarkup(exercise->text), 70)).simplified());
    m_exercise->setCurrentIndex(m_exercise->count() - 1);
    m_exercise->setAccessibleName("Exercise");
    m_table->setAccessibleName("Marks");
    m_table->setHeaderLabels({"File", "Mark", "Reason"});
    m_table->setRootIsDecorated(false);
    m_table->setUniformRowHeights(true);
    m_table->setAllColumnsShowFocus(true);
    m_table->setStyleSheet("QTreeView::item { padding: 3px 8px 3px 2px; }");
    m_table->sortByColumn(-1, Qt::AscendingOrder);
    m_table->setSortingEnabled(true);
    m_table->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    m_script->setDialect(dialectOf(*m_lesson));
    m_script->setAccessibleName("The answer's script");

    auto* answer = new QWidget;
    auto* answerColumn = new QVBoxLayout(answer);
    answerColumn->setContentsMargins(0, 8, 8, 0);
    answerColumn->addWidget(m_reason);
    answerColumn->addWidget(m_script, 1);
    auto* detail = new QSplitter;
    detail->addWidget(answer);
    detail->addWidget(m_evidence);
    detail->setSizes({400, 600});
    auto* whole = new QSplitter(Qt::Vertical);
    whole->addWidget(m_table);
    whole->addWidget(detail);
    whole->setSizes({420, 580});

    auto* again = new QPushButton("&Mark again");
    auto* closeButton = new QPushButton("Close");
    auto* top = new QHBoxLayout;
    top->addWidget(m_tally, 1);
    top->addWidget(m_exercise);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_skipped, 1);
    buttons->addStretch();
    for (QPushButton* button : {again, m_save, closeButton}) {
        button->setAutoDefault(false);
        buttons->addWidget(button);
    }
    auto* column = new QVBoxLayout(this);
    column->addLayout(top);
    column->addWidget(whole, 1);
    column->addLayout(buttons);
    m_exercise->setVisible(m_exercise->count() > 1);

    connect(m_exercise, &QComboBox::currentIndexChanged, this, &MarksDialog::start);
    connect(m_table, &QTreeWidget::currentItemChanged, this, &MarksDialog::showChosen);
    connect(again, &QPushButton::clicked, this, &MarksDialog::start);
    connect(m_save, &QPushButton::clicked, this, &MarksDialog::chooseFileAndSave);
    connect(closeButton, &QPushButton::clicked, this, &QDialog::reject);
    start();
}

void MarksDialog::start()
{
    m_table->clear();
    m_marks.clear();
    showChosen();
    m_skipped->clear();
    m_save->setEnabled(false);
    m_tally->setText("Looking for answers…");
    m_marking.start(
        [lesson = m_lesson, number = m_exercise->currentIndex() + 1, folder = m_folder](const Progress& progress) {
            exerciseToMark(*lesson, number, progress);
            return answerFilesAt({folder});
        },
        [this](const AnswerFiles& files) {
            m_files = files;
            QStringList names;
            for (const std::string& path : files.skipped)
                names << QDir(qs(m_folder)).relativeFilePath(qs(path));
            if (!names.empty())
                m_skipped->setText(qs(counted(names.size(), "other file")
                                      + ", not marked: " + shortened(names.join(", ").toStdString(), 120)));
            m_skipped->setToolTip(plainTip(names.mid(0, 40).join('\n')));
            markNext();
        },
        [this](const std::string& why) { m_tally->setText(breakable(why)); });
}

void MarksDialog::markNext()
{
    const std::size_t total = m_files.scripts.size();
    if (m_marks.size() == total) {
        m_tally->setText(qs(counted(total, "answer") + ": " + tallyOf(m_marks)));
        m_save->setEnabled(true);
        return;
    }
    const std::string& path = m_files.scripts[m_marks.size()];
    m_tally->setText(QString("Marking %1 of %2: ").arg(m_marks.size() + 1).arg(total) + qs(fileName(path)));
    m_marking.start(
        [lesson = m_lesson, index = m_exercise->currentIndex(), path](const Progress& progress) {
            return markFile(*lesson, *lesson->exercises().at(index), path, Encoding::windows1252(),
                            {usualMarkingSeconds}, progress);
        },
        [this](const MarkedAnswer& marked) { addRow(marked); },
        [this, path](const std::string& why) {
            addRow({path, "", {Grade::Mark::Error, why}});
        });
}

void MarksDialog::addRow(const MarkedAnswer& marked)
{
    m_marks.push_back(marked);
    const QString name = QDir(qs(m_folder)).relativeFilePath(qs(marked.path));
    m_marks.back().path = name.toStdString();
    auto* row = new QTreeWidgetItem({name, qs(markName(marked.grade.mark)), qs(marked.grade.reason).simplified()});
    row->setData(0, Qt::UserRole, static_cast<int>(m_marks.size()) - 1);
    row->setToolTip(0, plainTip(name));
    row->setFont(1, theme::shown(TextStyle::Bold));
    row->setForeground(1, theme::shown(theme::colorsOf(markTone(marked.grade.mark)).text));
    m_table->addTopLevelItem(row);
    const int wanted = std::min(m_table->fontMetrics().horizontalAdvance(name) + 24, width() / 3);
    m_table->setColumnWidth(0, std::max(m_table->columnWidth(0), wanted));
    if (!m_table->currentItem())
        m_table->setCurrentItem(row);
    markNext();
}

void MarksDialog::showChosen()
{
    const QTreeWidgetItem* row = m_table->currentItem();
    const MarkedAnswer* marked = row ? &m_marks.at(row->data(0, Qt::UserRole).toInt()) : nullptr;
    m_reason->setText(marked ? qs(shortened(marked->grade.reason, 400)) : "");
    m_script->setSource(marked ? marked->script : "", {});
    const bool hasEvidence = marked && marked->grade.comparison.verdict != Verdict::Unknown;
    m_reason->setVisible(!hasEvidence || !contains(marked->grade.comparison.reasons, marked->grade.reason));
    if (hasEvidence)
        m_evidence->setComparison(marked->grade.comparison, {"This query", "The answer"});
    else
        m_evidence->setWaiting("");
}

void MarksDialog::chooseFileAndSave()
{
    const QString path =
        QFileDialog::getSaveFileName(this, "Save the marks", qs(m_folder) + "-marks.csv", "CSV (*.csv)");
    if (!path.isEmpty())
        saveAs(path);
}

void MarksDialog::saveAs(const QString& path)
{
    m_saving.start(
        [path, marks = m_marks](const Progress& /*progress*/) {
            writeFile(path.toStdString(), marksCsv(marks, true));
            return path;
        },
        [this](const QString& saved) { emit message("Saved " + saved); },
        [this](const std::string& why) { QMessageBox::warning(this, "Cannot save", plainTip(qs(why))); });
}

}  // namespace joinlens
