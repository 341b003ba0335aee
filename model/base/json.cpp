#include "model/base/json.h"

#include "model/base/progress.h"
#include "model/base/source.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QJsonParseError>
#include <QJsonValue>

#include <fmt/core.h>

namespace joinlens {

QJsonValue parseJson(std::string_view text)
{
    const QJsonArray wrapped = QJsonDocument::fromJson('[' + QByteArray(text.data(), std::ssize(text)) + "\n]").array();
    return wrapped.size() == 1 ? wrapped.first() : QJsonValue(QJsonValue::Undefined);
}

std::string jsonText(const QJsonValue& json)
{
    const QByteArray wrapped = QJsonDocument(QJsonArray{json}).toJson(QJsonDocument::Compact);
    return {wrapped.constData() + 1, static_cast<std::size_t>(wrapped.size() - 2)};
}

QJsonValue parseJsonFile(std::string_view text, const std::string& path)
{
    QJsonParseError error;
    const QJsonDocument document =
        QJsonDocument::fromJson(QByteArray::fromRawData(text.data(), std::ssize(text)), &error);
    if (error.error != QJsonParseError::NoError) {
        const Place place = LineIndex(text).placeOf(std::clamp(error.offset, 0, static_cast<int>(text.size())));
        throw FileError(fmt::format("{}:{}:{}", path, place.line, place.column),
                        "this is not valid JSON: " + error.errorString().toStdString());
    }
    return document.isArray() ? QJsonValue(document.array()) : QJsonValue(document.object());
}

}  // namespace joinlens
