#include "model/data/json_values.h"

#include "model/base/progress.h"
#include "model/sql/source.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <fmt/core.h>

namespace joinlens {

QJsonValue toJson(ValueView value, const SqlType& type)
{
    if (value.isNull())
        return {};
    if (value.kind == ValueKind::Integer)
        return type == TypeKind::Boolean ? QJsonValue(value.integer != 0)
                                         : QJsonValue(static_cast<qint64>(value.integer));
    if (value.isNumber())
        return value.number();
    const QJsonValue parsed = isStructured(type) ? parseJson(value.bytes) : QJsonValue();
    return parsed.isArray() || parsed.isObject() ? parsed : qs(value.bytes);
}

Value fromJson(const QJsonValue& json)
{
    if (json.isBool())
        return Value::ofInteger(json.toBool() ? 1 : 0);
    if (json.isDouble()) {
        const qint64 whole = json.toInteger();
        return whole != 0 || json.toDouble() == 0 ? Value::ofInteger(whole) : Value::ofReal(json.toDouble());
    }
    if (json.isString())
        return Value::ofText(stringOf(json));
    return json.isArray() || json.isObject() ? Value::ofText(jsonText(json)) : Value();
}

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
