#include "model/connections/trino/values.h"

#include "model/base/json.h"
#include "model/connections/engine_text.h"
#include "model/types/composite.h"
#include "model/types/interval.h"
#include "model/types/json_text.h"

#include <QRegularExpression>

namespace joinlens::trino {
namespace {

SqlType rowFrom(std::string name)
{
    // A field may have no name, and a type may have spaces.
    static const QRegularExpression named(
        R"(^(?!time(stamp)? with|interval \w+ to )(?:`(?<quoted>[^`]*)`|(?<bare>\w+)) (?<type>.+)$)");
    std::ranges::replace(name, '"', '`');
    std::vector<TypeMember> fields;
    for (const std::string& part : partsInBrackets(name)) {
        const QRegularExpressionMatch field = named.match(qs(trimmed(part)));
        fields.push_back({(field.captured("quoted") + field.captured("bare")).toStdString(),
                          typeFrom(trimmed(field.hasMatch() ? field.captured("type").toStdString() : part))});
    }
    return SqlType::of(TypeKind::Row, std::move(fields));
}

/// "1-2" has years and months, and "3 04:05:06.000" days and a time. A sign before either is that of the whole.
std::optional<Interval> intervalFrom(const std::string& text)
{
    static const QRegularExpression form(R"(^(-?)(\d+)(?:-(\d+)| (\S+))$)");
    const QRegularExpressionMatch parts = form.match(qs(text));
    if (!parts.hasMatch())
        return std::nullopt;
    const std::int64_t first = parts.captured(2).toLongLong();
    const std::optional<Micros> time = parseTimeOfDay(parts.captured(4).toStdString());
    const Interval length =
        time ? Interval{.days = first, .micros = *time} : Interval{.months = first * 12 + parts.captured(3).toInt()};
    return parts.captured(1).isEmpty() ? length : -length;
}

}  // namespace

SqlType typeFrom(std::string_view name)
{
    static const QRegularExpression known(R"(^(boolean|(tiny|small|big)int|integer|real|double|decimal|(var)?char|)"
                                          R"(varbinary|json|uuid|date|time|timestamp( with time zone)?|interval .*)$)");
    static const QRegularExpression size(R"(\([\d, ]+\))");
    if (name.starts_with("row("))
        return rowFrom(std::string(name));
    if (name.starts_with("array(")) {
        const SqlType element = typeFrom(name.substr(6, name.size() - 7));
        return element == TypeKind::Array ? SqlType() : SqlType::of(TypeKind::Array, element);
    }
    return qs(name).toLower().remove(size).contains(known) ? typeNamed(asciiUpper(name), trinoDialect()) : SqlType();
}

Value valueFrom(std::string_view json, const SqlType& type)
{
    if (json == "null")
        return {};
    if ((type == TypeKind::Array || type == TypeKind::Row) && isJsonArray(json)) {
        std::vector<Value> parts;
        for (const JsonMember& part : jsonMembers(json))
            parts.push_back(valueFrom(part.json, partType(type, parts.size())));
        return compositeOf(parts, type);
    }
    const std::string text = jsonScalarText(json);
    if (type == TypeKind::Blob)
        return Value(ValueView::ofBlob(QByteArray::fromBase64(QByteArray::fromStdString(text)).toStdString()));
    if (type == TypeKind::Interval) {
        const std::optional<Interval> interval = intervalFrom(text);
        return Value::ofText(interval ? formatInterval(*interval) : text);
    }
    return valueFromEngine(text, type);
}

}  // namespace joinlens::trino
