#include "model/types/json_values.h"

#include <QJsonArray>
#include <QJsonObject>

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

}  // namespace joinlens
