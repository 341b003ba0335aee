#include "model/project/marking.h"

#include "model/base/files.h"
#include "model/base/hidden_characters.h"
#include "model/base/json.h"
#include "model/base/text.h"
#include "model/project/document_file.h"
#include "model/run/grid_text.h"
#include "model/types/json_writer.h"

#include <QDir>
#include <QFileInfo>
#include <fmt/core.h>

#include <set>

namespace joinlens {

namespace {

// What editors, archivers and desktops leave behind. Names that start with a dot are not listed at all.
bool isLitter(const QString& name)
{
    return name.startsWith("~$") || name.endsWith('~') || name == "__MACOSX" || name == "Thumbs.db"
           || name == "desktop.ini";
}

void gatherAnswers(const QFileInfo& place, bool named, std::set<QString>& seen, AnswerFiles& files)
{
    // Each link to a file is an answer, but a link to a folder may lead in a circle.
    if (!seen.insert(place.isDir() ? place.canonicalFilePath() : QDir::cleanPath(place.absoluteFilePath())).second)
        return;
    const std::string path = place.filePath().toStdString();
    if (!place.isDir()) {
        const bool isScript = named || fileSuffix(path) == "sql" || isWorkspacePath(path);
        (isScript ? files.scripts : files.skipped).push_back(path);
        return;
    }
    if (!place.isReadable())
        files.skipped.push_back(path);
    const QDir folder(place.filePath(), {}, QDir::Name | QDir::IgnoreCase,
                      QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot);
    for (const QFileInfo& entry : folder.entryInfoList()) {
        if (!isLitter(entry.fileName()))
            gatherAnswers(entry, false, seen, files);
    }
}

std::string readAnswer(const std::string& path, const Encoding& otherwise)
{
    // Reading a pipe would never end.
    if (fileExists(path) && !QFileInfo(qs(path)).isFile())
        throw FileError(path, "it is not an ordinary file");
    const std::string start = readFile(path, 8);
    for (const char* signature : {"PK\x03\x04", "%PDF", "{\\rtf", "\xD0\xCF\x11\xE0"}) {
        if (start.starts_with(signature))
            throw FileError(path, "it is a word processor's file or an archive, not plain text");
    }
    return openDocument(path, otherwise).content.script;
}

std::optional<std::string> counterexampleSql(const Grade& grade)
{
    const std::optional<Counterexample>& example = grade.comparison.counterexample;
    if (!example && grade.mark == Grade::Mark::Wrong)
        return "-- The lesson's own rows.\n";
    if (!example)
        return std::nullopt;
    return example->declarations + (example->inserts.empty() ? "-- All tables are empty.\n" : example->inserts);
}

std::string indentedLines(const std::string& text)
{
    return qs("    " + std::string(trimmed(text))).replace('\n', "\n    ").toStdString() + '\n';
}

}  // namespace

AnswerFiles answerFilesAt(const std::vector<std::string>& paths)
{
    AnswerFiles files;
    std::set<QString> seen;
    for (const std::string& path : paths) {
        if (!fileExists(path))
            throw FileError(path, "there is no such file or folder");
        gatherAnswers(QFileInfo(qs(path)), true, seen, files);
    }
    if (files.scripts.empty())
        throw FileError(joined(paths, ", "), "there is no .sql file to mark");
    return files;
}

const LessonStep& exerciseToMark(const Lesson& lesson, std::size_t number, const Progress& progress)
{
    const std::vector<const LessonStep*> exercises = lesson.exercises();
    if (exercises.empty())
        throw FileError(lesson.source, "the lesson has no exercise");
    if (number < 1 || number > exercises.size())
        throw FileError(lesson.source, "the lesson has only " + counted(exercises.size(), "exercise"));
    const LessonStep& exercise = *exercises[number - 1];
    for (const std::string& answer : exercise.answers) {
        LessonStep alone = exercise;
        alone.answers = {answer};
        const Grade grade = gradeAnswer(lesson, alone, answer, {}, progress);
        if (grade.mark == Grade::Mark::Wrong || grade.mark == Grade::Mark::Error)
            throw FileError(fmt::format("{}:{}", lesson.source, exercise.line),
                            "the exercise's own answer is not accepted. " + grade.reason);
    }
    return exercise;
}

MarkedAnswer markFile(const Lesson& lesson, const LessonStep& exercise, const std::string& path,
                      const Encoding& otherwise, GradingLimits limits, const Progress& progress)
{
    MarkedAnswer marked{.path = path, .script = {}, .grade = {Grade::Mark::Error, ""}};
    try {
        marked.script = readAnswer(path, otherwise);
        marked.grade = gradeAnswer(lesson, exercise, marked.script, limits, progress);
    } catch (const FileError& error) {
        marked.grade.reason = fmt::format("It cannot be read: {}.", error.what());
    } catch (const std::bad_alloc&) {
        marked.grade.reason = "It needs more memory than there is.";
    }
    return marked;
}

std::string tallyOf(const std::vector<MarkedAnswer>& marks)
{
    std::map<Grade::Mark, std::size_t> counts;
    for (const MarkedAnswer& marked : marks)
        ++counts[marked.grade.mark];
    std::vector<std::string> parts;
    for (const auto& [mark, count] : counts)
        parts.push_back(mark == Grade::Mark::Error ? counted(count, "error")
                                                   : fmt::format("{} {}", withThousands(count), markName(mark)));
    return joined(parts, " · ");
}

std::string marksText(const std::vector<MarkedAnswer>& marks)
{
    std::size_t width = 0;
    for (const MarkedAnswer& marked : marks)
        width = std::max(width, characterCount(marked.path));
    std::string table;
    std::string examples;
    for (const auto& [path, script, grade] : marks) {
        table += fmt::format("{:<{}}  {:<8}  {}\n", withHiddenShown(path), width, markName(grade.mark),
                             withHiddenShown(grade.reason));
        const std::optional<std::string> sql = counterexampleSql(grade);
        if (!sql || !grade.comparison.counterexample)
            continue;
        const auto& [own, answer] = grade.comparison.counterexample->results;
        examples +=
            fmt::format("\n{}, on this database\n{}  gives\n{}  where the answer gives\n{}", withHiddenShown(path),
                        indentedLines(*sql), tableText(*gridOf(own), SIZE_MAX), tableText(*gridOf(answer), SIZE_MAX));
    }
    return table + '\n' + tallyOf(marks) + '\n' + examples;
}

std::string marksJson(const std::vector<MarkedAnswer>& marks, const std::vector<std::string>& skipped)
{
    JsonWriter json;
    {
        const auto whole = json.object();
        json.key("format").number(1);
        json.objects("marks", marks, [&json](const MarkedAnswer& marked) {
            json.key("path").text(marked.path);
            json.key("mark").text(markName(marked.grade.mark));
            json.key("reason").text(marked.grade.reason);
            const std::optional<std::string> sql = counterexampleSql(marked.grade);
            json.key("counterexample").value(sql ? ValueView::ofText(*sql) : ValueView());
        });
        json.key("skipped").texts(skipped);
    }
    return std::move(json).finish();
}

std::string marksCsv(const std::vector<MarkedAnswer>& marks, bool guardFormulas)
{
    NamedRows table;
    for (const char* name : {"path", "mark", "reason", "counterexample"})
        table.columns.push_back({name, TypeKind::Text});
    const auto cell = [](std::string_view text) { return Value(ValueView::ofText(text)); };
    for (const auto& [path, script, grade] : marks) {
        const std::optional<std::string> sql = counterexampleSql(grade);
        table.rows.push_back({cell(path), cell(markName(grade.mark)), cell(grade.reason),
                              sql ? cell(qs(*sql).trimmed().replace('\n', ' ').toStdString()) : Value()});
    }
    return delimitedText(*gridOf(std::move(table)), {.guardFormulas = guardFormulas}, Progress());
}

}  // namespace joinlens
