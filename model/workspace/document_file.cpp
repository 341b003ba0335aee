#include "model/workspace/document_file.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace joinlens {

namespace {

constexpr std::string_view examplePrefix = "example:";

const QJsonArray& exampleIndex()
{
    static const QJsonArray index =
        QJsonDocument::fromJson(QByteArray::fromStdString(readFile(":/examples/index.json"))).array();
    return index;
}

std::string textOf(const QJsonValue& value)
{
    return value.toString().toStdString();
}

DocumentFile openExample(const std::string& id)
{
    for (const QJsonValue entry : exampleIndex()) {
        if (textOf(entry["id"]) != id)
            continue;
        DocumentFile document{{readFile(":/examples/" + id + ".sql")}, id + ".sql", {}};
        document.example = true;
        if (entry["model"].isString())
            document.request.models = {":/examples/models/" + textOf(entry["model"]) + ".sql"};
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
            listed.push_back({textOf(entry["id"]), textOf(entry["group"]), textOf(entry["title"])});
        return listed;
    }();
    return all;
}

DocumentFile openDocument(const std::string& source)
{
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
    const std::optional<std::string> bytes = encode(document.request.script, document.encoding);
    writeFile(path, bytes.value_or(document.request.script));
    document.encoding = bytes ? document.encoding : Encoding::Utf8;
    document.name = document.path = path;
    document.example = false;
}

}  // namespace joinlens
