#include "views/widgets/panels/file_notes.h"

#include "model/base/files.h"
#include "model/base/text.h"
#include "model/import/file_formats.h"
#include "views/widgets/panels/cards.h"

#include <QBoxLayout>
#include <QPushButton>

namespace joinlens {
namespace {

bool mayBeMendedByOptions(const std::string& path)
{
    try {
        return formatOf(path).hasOptions;
    } catch (const FileError&) {
        return false;
    }
}

}  // namespace

FileNotes::FileNotes()
{
    (new QVBoxLayout(this))->setContentsMargins(4, 0, 8, 0);
}

void FileNotes::setReport(const Report& report)
{
    if (m_content) {
        m_content->hide();
        m_content->deleteLater();
    }
    m_content = new QWidget;
    auto* column = new QVBoxLayout(m_content);
    column->setContentsMargins({});
    for (const FileProblem& problem : report.fileProblems) {
        if (!problem.inEnginePart)
            addProblem(column, problem);
    }
    for (const auto& [path, messages] : report.noticesByFile()) {
        auto* line =
            new TextLine(qs(counted(messages.size(), "notice") + " on how " + fileName(path) + " is read\u00A0›"),
                         theme::TextStyle::Body, theme::colorsOf(Tone::Warning).text);
        line->setAction([this] { emit noticesRequested(); });
        column->addWidget(line);
    }
    layout()->addWidget(m_content);
    setVisible(column->count() > 0);
}

void FileNotes::addButton(QBoxLayout* row, const QString& text, Request request, const std::string& path)
{
    auto* button = new QPushButton(text);
    connect(button, &QPushButton::clicked, this, [this, request, path] { (this->*request)(path); });
    row->addWidget(button);
}

void FileNotes::addProblem(QBoxLayout* column, const FileProblem& problem)
{
    column->addWidget(
        new TextLine(breakable(problem.message), theme::TextStyle::Body, theme::colorsOf(Tone::Bad).text));
    if (problem.path.empty())
        return;
    auto* row = new QHBoxLayout;
    if (mayBeMendedByOptions(problem.path))
        addButton(row, "Preview and options…", &FileNotes::optionsRequested, problem.path);
    else
        addButton(row, "Locate…", &FileNotes::locateRequested, problem.path);
    addButton(row, "Remove", &FileNotes::removalRequested, problem.path);
    row->addStretch();
    column->addLayout(row);
}

}  // namespace joinlens
