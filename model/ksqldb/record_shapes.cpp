#include "model/ksqldb/record_shapes.h"

#include "model/base/text.h"

#include <QJsonArray>
#include <QJsonObject>

#include <algorithm>
#include <cmath>

namespace joinlens::ksqldb {

namespace {

TypeKind kindOf(const QJsonValue& json)
{
    switch (json.type()) {
    case QJsonValue::Bool: return TypeKind::Boolean;
    case QJsonValue::Double:
        return std::trunc(json.toDouble()) == json.toDouble() ? TypeKind::Integer : TypeKind::Float;
    case QJsonValue::String: return TypeKind::Text;
    case QJsonValue::Array: return TypeKind::List;
    case QJsonValue::Object: return TypeKind::Struct;
    default: return TypeKind::Unknown;
    }
}

SqlType widened(const SqlType& type, const QJsonValue& json);

SqlType withFields(const SqlType& type, const QJsonObject& object)
{
    // An object with so many names is a map, whose keys are data.
    constexpr std::size_t mostFields = 500;
    std::vector<TypeMember> fields = type.members();
    for (auto entry = object.begin(); entry != object.end(); ++entry) {
        const std::string name = asciiUpper(entry.key().toStdString());
        if (const auto known = std::ranges::find(fields, name, &TypeMember::name); known != fields.end())
            known->type = widened(known->type, entry.value());
        else if (fields.size() < mostFields)
            fields.push_back({name, widened({}, entry.value())});
    }
    return SqlType::of(TypeKind::Struct, std::move(fields));
}

// Text can hold whatever else a field has been.
SqlType widened(const SqlType& type, const QJsonValue& json)
{
    const TypeKind kind = kindOf(json);
    if (kind == TypeKind::Unknown)
        return type;
    SqlType wider = kind;
    if (type != TypeKind::Unknown && type != kind) {
        wider = isNumeric(type) && isNumeric(kind) ? TypeKind::Float : TypeKind::Text;
    } else if (kind == TypeKind::Struct) {
        wider = withFields(type, json.toObject());
    } else if (kind == TypeKind::List) {
        SqlType element = type.element();
        for (const QJsonValue member : json.toArray())
            element = widened(element, member);
        wider = SqlType::of(kind, element);
    }
    wider.guessed = true;
    return wider;
}

}  // namespace

void RecordShape::widenFor(const QJsonValue& recordKey, const QJsonValue& recordValue)
{
    key = widened(key, recordKey);
    if (recordValue.isObject())
        value = widened(value, recordValue);
}

}  // namespace joinlens::ksqldb
