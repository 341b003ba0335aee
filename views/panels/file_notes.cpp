#include "views/panels/file_notes.h"

#include "model/base/files.h"
#include "model/base/text.h"
#include "model/import/file_formats.h"
#include "views/panels/cards.h"

#include <QBoxLayout>
#include <QPushButton>

namespace joinlens {
namespace {

bool mayBeMendedByOptions(const std::string& path)
{
    try {
        return hasOptions(formatOf(path));
    } catch (const FileError&) {
        return false;
    }
}

}  // namespace

FileNotes::FileNotes()
{
    (new QVBoxLayout(this))->setContentsMargins(4, 0, 8, 0);
}

void FileNotes::setReport(const std::shared_ptr<const Report>& report)
{
    m_report = report;
    rebuild();
}

void FileNotes::rebuild()
{
    if (m_content) {
        m_content->hide();
        m_content->deleteLater();
    }
    m_content = new QWidget;
    auto* column = new QVBoxLayout(m_content);
    column->setContentsMargins({});
    for (const FileProblem& problem : m_report->fileProblems) {
        if (!problem.model)
            addProblem(column, problem);
    }
    std::map<std::string, std::vector<std::string>> byFile;
    for (const FileNotice& notice : m_report->fileNotices)
        byFile[notice.path].push_back(notice.message);
    for (const auto& [path, messages] : byFile)
        addNotices(column, path, messages);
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

// They are in full view while there is no query yet, and then make room for the tables.
void FileNotes::addNotices(QBoxLayout* column, const std::string& path, const std::vector<std::string>& messages)
{
    const bool unfolded = m_unfolded.contains(path) ? m_unfolded[path] : m_report->queries.empty();
    auto* heading = new TextLine(
        qs((unfolded ? "▾ " : "▸ ") + counted(messages.size(), "notice") + " on how " + fileName(path) + " is read"),
        theme::TextStyle::Body, theme::colorsOf(Tone::Warning).text);
    heading->setAction([this, path, unfolded] {
        m_unfolded[path] = !unfolded;
        rebuild();
    });
    column->addWidget(heading);
    if (!unfolded)
        return;
    constexpr std::size_t mostShown = 40;
    for (std::size_t i = 0; i < std::min(messages.size(), mostShown); ++i)
        column->addWidget(new TextLine(breakable(messages[i]), theme::TextStyle::Small, theme::muted));
    if (messages.size() > mostShown)
        column->addWidget(new TextLine("joinlens analyze lists them all.", theme::TextStyle::Small, theme::muted));
    const auto hasPreview = [&path](const SourceReport& source) { return source.path == path && source.hasOptions; };
    if (std::ranges::any_of(m_report->sources, hasPreview)) {
        auto* row = new QHBoxLayout;
        addButton(row, "Preview and options…", &FileNotes::optionsRequested, path);
        row->addStretch();
        column->addLayout(row);
    }
}

}  // namespace joinlens
