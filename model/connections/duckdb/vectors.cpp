#include "model/connections/duckdb/vectors.h"

#include "model/base/text.h"
#include "model/types/composite.h"
#include "model/types/convert.h"
#include "model/types/json_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace joinlens::duck {

namespace {

struct Halves {
    std::uint64_t lower;
    std::uint64_t upper;

    __uint128_t whole() const { return (static_cast<__uint128_t>(upper) << 64U) | lower; }
};

SqlType scalarType(TypeId id)
{
    switch (id) {
    case TypeId::Boolean: return TypeKind::Boolean;
    case TypeId::Int8:
    case TypeId::UInt8:
    case TypeId::Int16: return SqlType::smallInt();
    case TypeId::UInt16:
    case TypeId::Int32: return SqlType::integer();
    case TypeId::UInt32:
    case TypeId::Int64: return SqlType::bigInt();
    case TypeId::UInt64:
    case TypeId::Int128:
    case TypeId::UInt128: return TypeKind::Decimal;
    case TypeId::Float: return SqlType::real();
    case TypeId::Double: return TypeKind::Float;
    case TypeId::Date: return TypeKind::Date;
    case TypeId::Time: return TypeKind::Time;
    case TypeId::TimestampSeconds: return {TypeKind::Timestamp, 0};
    case TypeId::TimestampMillis: return {TypeKind::Timestamp, 3};
    case TypeId::Timestamp:
    case TypeId::TimestampNanos: return TypeKind::Timestamp;
    case TypeId::TimestampWithZone: return SqlType::timestampWithZone();
    case TypeId::Interval: return TypeKind::Interval;
    case TypeId::Varchar:
    case TypeId::Enum: return TypeKind::Text;
    case TypeId::Blob: return TypeKind::Blob;
    case TypeId::Uuid: return TypeKind::Uuid;
    default: return {};
    }
}

// Our arrays have one dimension, and our maps hold only what JSON can.
SqlType nestedType(const VectorType& whole, Handle logicalType)
{
    std::vector<TypeMember> members;
    for (const VectorType& part : whole.parts) {
        if (part.type == TypeKind::Unknown || (whole.id == TypeId::Map && !part.parts.empty()))
            return {};
        const bool isNamed = whole.id == TypeId::Struct;
        members.push_back({isNamed ? taken(api().fieldName(logicalType, members.size())) : "", part.type});
    }
    if (whole.id == TypeId::Struct || whole.id == TypeId::Map)
        return SqlType::of(whole.id == TypeId::Map ? TypeKind::Map : TypeKind::Row, std::move(members));
    return members[0].type == TypeKind::Array ? SqlType() : SqlType::of(TypeKind::Array, members[0].type);
}

std::string withPoint(std::string digits, int scale)
{
    if (scale == 0)
        return digits;
    const int sign = digits.starts_with('-') ? 1 : 0;
    digits.insert(sign, std::max(0, scale + 1 + sign - static_cast<int>(digits.size())), '0');
    return digits.insert(digits.size() - scale, 1, '.');
}

// DuckDB's calendar is longer than ours. Beyond ours, this is DuckDB's own spelling.
std::string dayText(std::int64_t days)
{
    const RawDate date = api().dateOfDays(static_cast<std::int32_t>(days));
    return fmt::format("{:04}-{:02}-{:02}{}", date.year > 0 ? date.year : 1 - date.year, int{date.month}, int{date.day},
                       date.year > 0 ? "" : " (BC)");
}

std::string dateText(std::int32_t days)
{
    if (days == INT32_MAX || days == -INT32_MAX)
        return formatDate(days > 0 ? endOfTime : -endOfTime);
    return dayText(days);
}

// Nanoseconds are kept, since two keys may differ in nothing else.
std::string timestampText(std::int64_t ticks, int digitsOfSecond)
{
    if (!isFinite(ticks))
        return formatDate(ticks);
    std::int64_t perSecond = 1;
    for (int digit = 0; digit < digitsOfSecond; ++digit)
        perSecond *= 10;
    const std::int64_t perDay = perSecond * (microsPerDay / microsPerSecond);
    const bool borrows = ticks % perDay < 0;
    const std::int64_t ofDay = ticks % perDay + (borrows ? perDay : 0);
    std::string text =
        dayText(ticks / perDay - (borrows ? 1 : 0)) + " " + formatTimeOfDay(ofDay / perSecond * microsPerSecond);
    if (ofDay % perSecond != 0) {
        text += fmt::format(".{:0{}}", ofDay % perSecond, digitsOfSecond);
        text.erase(text.find_last_not_of('0') + 1);
    }
    return text;
}

// Its first bit is stored flipped, so that it sorts as a signed number.
std::string uuidText(Halves stored)
{
    std::string text = fmt::format("{:016x}{:016x}", stored.upper ^ (std::uint64_t{1} << 63U), stored.lower);
    for (const std::size_t place : {20, 16, 12, 8})
        text.insert(place, 1, '-');
    return text;
}

}  // namespace

VectorType vectorTypeOf(Handle logicalType)
{
    const Api& c = api();
    const Owned owned(c.destroyType, logicalType);
    VectorType result{c.typeId(logicalType)};
    result.type = scalarType(result.id);
    switch (result.id) {
    case TypeId::Varchar:
        if (taken(c.typeAlias(logicalType)) == "JSON")
            result.type = TypeKind::Json;
        break;
    case TypeId::Decimal:
        result.type = {TypeKind::Decimal, c.decimalWidth(logicalType), c.decimalScale(logicalType)};
        result.storage = c.decimalStorage(logicalType);
        break;
    case TypeId::Enum:
        result.storage = c.enumStorage(logicalType);
        for (Index i = 0; i < c.enumSize(logicalType); ++i)
            result.labels.push_back(taken(c.enumLabel(logicalType, i)));
        break;
    case TypeId::List: result.parts = {vectorTypeOf(c.listElement(logicalType))}; break;
    case TypeId::Array:
        result.parts = {vectorTypeOf(c.arrayElement(logicalType))};
        result.arraySize = c.arraySize(logicalType);
        break;
    case TypeId::Map:
        result.parts = {vectorTypeOf(c.mapKey(logicalType)), vectorTypeOf(c.mapValue(logicalType))};
        break;
    case TypeId::Struct:
        for (Index i = 0; i < c.fieldCount(logicalType); ++i)
            result.parts.push_back(vectorTypeOf(c.fieldType(logicalType, i)));
        break;
    default: break;
    }
    if (!result.parts.empty())
        result.type = nestedType(result, logicalType);
    return result;
}

VectorReader::VectorReader(const VectorType& type, Handle vector)
    : m_type(type), m_data(m_api.vectorData(vector)), m_validity(m_api.validity(vector))
{
    if (type.id == TypeId::List || type.id == TypeId::Array) {
        m_parts.emplace_back(type.parts[0],
                             type.id == TypeId::List ? m_api.listVector(vector) : m_api.arrayVector(vector));
        return;
    }
    // A map is a list of structs.
    const Handle structs = type.id == TypeId::Map ? m_api.listVector(vector) : vector;
    for (Index i = 0; i < type.parts.size(); ++i)
        m_parts.emplace_back(type.parts[i], m_api.fieldVector(structs, i));
}

Value VectorReader::operator[](Index row) const
{
    if (isNull(row))
        return {};
    if (m_type.type == TypeKind::Integer)
        return Value::ofInteger(integer(row));
    if (m_type.type == TypeKind::Decimal)
        return Value(ValueView::ofDecimal(withPoint(digits(row), m_type.type.scale)));
    switch (m_type.id) {
    case TypeId::Boolean: return Value::ofBoolean(at<std::uint8_t>(row) != 0);
    case TypeId::Float: return Value::ofReal(at<float>(row));
    case TypeId::Double: return Value::ofReal(at<double>(row));
    case TypeId::Varchar: return Value::ofText(bytes(row));
    case TypeId::Blob: return Value(ValueView::ofBlob(bytes(row)));
    case TypeId::Enum: return Value::ofText(m_type.labels.at(integer(row)));
    case TypeId::Uuid: return Value::ofText(uuidText(at<Halves>(row)));
    case TypeId::Date: return Value::ofText(dateText(at<std::int32_t>(row)));
    case TypeId::Time: return Value::ofText(formatTimeOfDay(at<Micros>(row)));
    case TypeId::TimestampSeconds: return Value::ofText(timestampText(at<std::int64_t>(row), 0));
    case TypeId::TimestampMillis: return Value::ofText(timestampText(at<std::int64_t>(row), 3));
    case TypeId::Timestamp:
    case TypeId::TimestampWithZone: return Value::ofText(timestampText(at<std::int64_t>(row), 6));
    case TypeId::TimestampNanos: return Value::ofText(timestampText(at<std::int64_t>(row), 9));
    case TypeId::Interval: {
        const auto interval = at<RawInterval>(row);
        return Value::ofText(formatInterval({interval.months, interval.days, interval.micros}));
    }
    case TypeId::List: return elements(at<RawList>(row));
    case TypeId::Array: return elements({row * m_type.arraySize, m_type.arraySize});
    case TypeId::Struct: return fields(row);
    case TypeId::Map: return entries(at<RawList>(row));
    default: throw std::logic_error("a value of DuckDB's was not cast to text");
    }
}

std::string_view VectorReader::bytes(Index row) const
{
    RawString& stored = static_cast<RawString*>(m_data)[row];
    return {m_api.stringData(&stored), m_api.stringLength(stored)};
}

std::int64_t VectorReader::integer(Index row) const
{
    switch (m_type.storage) {
    case TypeId::Int8: return at<std::int8_t>(row);
    case TypeId::Int16: return at<std::int16_t>(row);
    case TypeId::Int32: return at<std::int32_t>(row);
    case TypeId::UInt8: return at<std::uint8_t>(row);
    case TypeId::UInt16: return at<std::uint16_t>(row);
    case TypeId::UInt32: return at<std::uint32_t>(row);
    default: return at<std::int64_t>(row);
    }
}

std::string VectorReader::digits(Index row) const
{
    switch (m_type.storage) {
    case TypeId::UInt64: return std::to_string(at<std::uint64_t>(row));
    case TypeId::Int128: return fmt::format("{}", static_cast<__int128_t>(at<Halves>(row).whole()));
    case TypeId::UInt128: return fmt::format("{}", at<Halves>(row).whole());
    default: return std::to_string(integer(row));
    }
}

Value VectorReader::elements(RawList list) const
{
    Row values;
    for (Index i = 0; i < list.length; ++i)
        values.push_back(m_parts[0][list.offset + i]);
    return compositeOf(values, m_type.type);
}

Value VectorReader::fields(Index row) const
{
    Row values;
    for (const VectorReader& part : m_parts)
        values.push_back(part[row]);
    return compositeOf(values, m_type.type);
}

Value VectorReader::entries(RawList list) const
{
    const SqlType arrayOfValues = SqlType::of(TypeKind::Array, m_type.parts[1].type);
    std::vector<std::string> members;
    for (Index i = list.offset; i < list.offset + list.length; ++i) {
        const Value alone = compositeOf(Row{m_parts[1][i]}, arrayOfValues);
        members.push_back(fmt::format("{}:{}", jsonString(displayText(m_parts[0][i].view(), m_type.parts[0].type)),
                                      jsonMembers(alone.view().bytes).at(0).json));
    }
    std::ranges::sort(members);
    return Value::ofText("{" + joined(members, ",") + "}");
}

}  // namespace joinlens::duck
