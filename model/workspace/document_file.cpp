#include "model/workspace/document_file.h"

#include "model/data/json_values.h"
#include "model/workspace/lesson.h"
#include "model/workspace/workspace_file.h"

#include <QJsonArray>

namespace joinlens {

namespace {

constexpr std::string_view examplePrefix = "example:";

const QJsonArray& exampleIndex()
{
    static const QJsonArray index = parseJson(readFile(":/examples/index.json")).toArray();
    return index;
}

DocumentFile openExample(const std::string& id)
{
    for (const QJsonValue entry : exampleIndex()) {
        if (stringOf(entry["id"]) != id)
            continue;
        DocumentFile document{{readFile(":/examples/" + id + ".sql")}, id + ".sql", {}};
        document.example = true;
        if (entry["model"].isString())
            document.request.writtenModels = {readFile(":/examples/models/" + stringOf(entry["model"]) + ".sql")};
        document.request.settings.optimization = entry["optimization"].toBool();
        return document;
    }
    throw FileError(std::string(examplePrefix) + id, "there is no such example; `joinlens examples` lists them");
}

}  // namespace

const std::vector<Example>& examples()
{
    static const std::vector<Example> all = [] {
        std::vector<Example> listed;
        for (const QJsonValue entry : exampleIndex())
            listed.push_back({stringOf(entry["id"]), stringOf(entry["group"]), stringOf(entry["title"])});
        return listed;
    }();
    return all;
}

bool isWorkspacePath(const std::string& path)
{
    return fileSuffix(path) == "joinlens";
}

bool isDocumentPath(const std::string& path)
{
    return isWorkspacePath(path) || fileSuffix(path) == "sql" || fileSuffix(path) == "lesson";
}

DocumentFile openDocument(const std::string& source)
{
    if (isWorkspacePath(source))
        return workspaceFromJson(readTextFile(source), source);
    if (source.starts_with(lessonPrefix) || fileSuffix(source) == "lesson") {
        const std::shared_ptr<const Lesson> lesson = openLesson(source);
        return {lesson->requestFor(lesson->steps[0].query), lesson->id + ".sql", {}, Encoding::Utf8, true, {}, lesson};
    }
    if (source.starts_with(examplePrefix))
        return openExample(source.substr(examplePrefix.size()));
    // UTF-16 takes twice the bytes. What is over the limit after decoding gets the parser's error.
    constexpr std::size_t mostBytes = 4 * maxScriptBytes;
    std::string bytes = readFile(source, mostBytes);
    if (bytes.starts_with("SQLite format 3") || bytes.starts_with("PK\x03\x04"))
        throw FileError(source, "this is data, not a SQL script; add it with Add data, or --data");
    const Encoding encoding = detectEncoding(bytes);
    const bool whole = bytes.size() < mostBytes && source != "-";
    return {{decode(std::move(bytes), encoding)}, source == "-" ? "stdin" : source, whole ? source : "", encoding};
}

void saveDocument(DocumentFile& document, const std::string& path)
{
    const std::optional<std::string> bytes =
        isWorkspacePath(path) ? workspaceJson(document, path) : encode(document.request.script, document.encoding);
    writeFile(path, bytes.value_or(document.request.script));
    document.encoding = bytes ? document.encoding : Encoding::Utf8;
    document.name = document.path = path;
    document.example = false;
}

}  // namespace joinlens
