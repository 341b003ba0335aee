#pragma once

#include "model/project/marking.h"
#include "views/widgets/latest_task.h"

#include <QDialog>

class QComboBox;
class QPushButton;
class QTreeWidget;

namespace joinlens {

class ComparisonView;
class SourceView;
class TextLine;

/// The marks of a folder's answers, and for the chosen one its script and its proof or counterexample.
class MarksDialog : public QDialog {
    Q_OBJECT

public:
    /// The lesson must have an exercise.
    MarksDialog(std::shared_ptr<const Lesson> lesson, std::string folder, QWidget* parent);

    void saveAs(const QString& path);

signals:
    void message(const QString& text);

private:
    void start();
    void markNext();
    void addRow(const MarkedAnswer& marked);
    void showChosen();
    void chooseFileAndSave();

    std::shared_ptr<const Lesson> m_lesson;
    std::string m_folder;
    AnswerFiles m_files;
    std::vector<MarkedAnswer> m_marks;

    QComboBox* m_exercise;
    TextLine* m_tally;
    TextLine* m_skipped;
    QTreeWidget* m_table;
    TextLine* m_reason;
    SourceView* m_script;
    ComparisonView* m_evidence;
    QPushButton* m_save;
    LatestTask m_marking;
    LatestTask m_saving;
};

}  // namespace joinlens
