#include "model/query/made_up_values.h"

#include "model/base/text.h"
#include "model/types/composite.h"
#include "model/types/decimal.h"
#include "model/types/json_values.h"
#include "model/types/temporal.h"

#include <QJsonArray>
#include <QJsonObject>

#include <fmt/core.h>

#include <array>

namespace joinlens {

namespace {

std::string ordinaryText(const SqlType& type, int n)
{
    constexpr Micros newYear2024 = 19723 * microsPerDay;
    switch (type.kind) {
    case TypeKind::Boolean: return n % 2 == 0 ? "false" : "true";
    case TypeKind::Text:
    case TypeKind::Char:
    case TypeKind::Blob:
        return std::string(1, static_cast<char>('a' + (n + 25) % 26)) + (n > 26 ? std::to_string(n) : "");
    case TypeKind::Uuid: return fmt::format("{:032x}", static_cast<unsigned>(n));
    case TypeKind::Date:
    case TypeKind::Timestamp: return formatDate(newYear2024 + (n - 1) * microsPerDay);
    case TypeKind::Time: return formatTimeOfDay(std::abs(n) * microsPerMinute % microsPerDay);
    case TypeKind::Interval: return fmt::format("{} days", n);
    default: return std::to_string(n);
    }
}

Value ordinaryStructure(const SqlType& type, int n)
{
    const auto ordinary = [n](const SqlType& member) { return toJson(ordinaryValue(member, n).view(), member); };
    if (type == TypeKind::List)
        return fromJson(QJsonArray{ordinary(type.element())});
    QJsonObject object;
    if (type == TypeKind::Map && !type.members().empty())
        object[qs(plainText(ordinaryValue(type.members().front().type, n).view()))] = ordinary(type.element());
    if (type == TypeKind::Struct) {
        for (const auto& [name, member] : type.members())
            object[qs(name)] = ordinary(member);
    }
    return fromJson(object);
}

}  // namespace

std::optional<Value> neighbour(const SqlType& type, const Value& value, int step)
{
    const ValueView view = value.view();
    if (const auto instant = isInstant(type) ? parseInstant(view.bytes) : std::nullopt)
        return isFinite(*instant) ? convertTo(type, ValueView::ofText(formatTimestamp(*instant + step * microsPerDay)))
                                  : std::nullopt;
    if (view.isExactNumber())
        return convertTo(type == TypeKind::Unknown ? TypeKind::Integer : type,
                         (Decimal::of(view) + Decimal(step)).value().view());
    if (view.isNumber())
        return convertTo(type, ValueView::ofReal(view.number() + step));
    if (!isString(type))
        return std::nullopt;
    const std::string text = plainText(converted(view, type, TypeKind::Text).view());
    const std::size_t shorter = byteOfCharacter(text, std::max<std::size_t>(characterCount(text), 1) - 1);
    return convertTo(type, ValueView::ofText(step > 0 ? text + "x" : text.substr(0, shorter)));
}

Value ordinaryValue(const SqlType& type, int n)
{
    if (type == TypeKind::Unknown || (type == TypeKind::Row && type.members().empty()))
        return Value::ofInteger(n);
    if (type == TypeKind::Row) {
        std::vector<Value> fields;
        for (const TypeMember& field : type.members())
            fields.push_back(ordinaryValue(field.type, n));
        return compositeOf(fields, type);
    }
    if (isStructured(type))
        return ordinaryStructure(type, n);
    if (type == TypeKind::Array)
        return compositeOf(std::array{ordinaryValue(type.element(), n)}, type);
    const std::string text = ordinaryText(type, n);
    if (isString(type))
        return converted(ValueView::ofText(text), TypeKind::Text, type);
    if (std::optional<Value> value = convertTo(type, ValueView::ofText(text)))
        return *value;
    return convertTo(type, Decimal(n % 10, std::max(type.scale, 0)).value().view()).value_or(Value());
}

}  // namespace joinlens
