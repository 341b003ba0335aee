#include "model/ksqldb/record_codec.h"

#include "model/data/delimited_text.h"
#include "model/data/json_values.h"
#include "model/ksqldb/plan.h"
#include "model/query/exact_types.h"
#include "model/sql/text.h"

#include <QJsonArray>
#include <QJsonObject>

#include <fmt/core.h>

#include <cmath>

namespace joinlens::ksqldb {

namespace {

// `typeNamed` searches, and this is asked for each value.
Type kindOf(const std::string& type)
{
    thread_local std::unordered_map<std::string, Type> known;
    const auto [entry, isNew] = known.try_emplace(type);
    return isNew ? entry->second = typeNamed(type) : entry->second;
}

template <typename Convert>
QJsonValue withMembers(const QJsonValue& json, const std::string& type, const Convert& convert)
{
    if (json.isArray()) {
        QJsonArray elements;
        for (const QJsonValue element : json.toArray())
            elements.append(convert(element, elementType(type)));
        return elements;
    }
    const QJsonObject object = json.toObject();
    QJsonObject members;
    for (const auto& [name, fieldType] : fieldsOf(type))
        members[qs(name)] = convert(fieldOf(object, qs(name)), fieldType);
    for (auto entry = object.begin(); type.starts_with("MAP") && entry != object.end(); ++entry)
        members[entry.key()] = convert(entry.value(), elementType(type));
    return members;
}

std::optional<Value> scalarFromWire(const QJsonValue& json, const std::string& type, Type kind)
{
    if (kind == Type::Text || kind == Type::Blob)
        return Value::ofText(json.isString() ? stringOf(json) : jsonText(json));
    Value value = fromJson(json);
    if (json.isArray() || json.isObject() || (json.isBool() && isNumeric(kind)))
        return kind == Type::Unknown ? std::optional(value) : std::nullopt;
    if (const auto number = json.isString() && kind != Type::Unknown ? parseNumber(value.view().bytes) : std::nullopt)
        value = Value(*number);
    if (value.view().isNumber() && (isInstant(kind) || kind == Type::Time)) {
        const Value time = timeFromEpoch(kind, value.view());
        return time.isNull() ? std::nullopt : std::optional(time);
    }
    if (kind == Type::Integer && value.view().kind == ValueKind::Real)
        value = Value::ofReal(std::trunc(value.view().real));
    const std::optional<Value> converted = convertTo(kind, value.view());
    const bool overflows =
        converted && type == "INT" && (converted->view().integer > INT32_MAX || converted->view().integer < INT32_MIN);
    return overflows ? std::nullopt : converted;
}

Value fromWire(const QJsonValue& json, const std::string& type, const QString& name)
{
    if (json.isNull() || json.isUndefined())
        return {};
    const Type kind = kindOf(type);
    std::optional<Value> value;
    if (kind != Type::Structured) {
        value = scalarFromWire(json, type, kind);
    } else if (type.find('<') == std::string::npos) {
        value = fromJson(json);
    } else if (type.starts_with("ARRAY") ? json.isArray() : json.isObject()) {
        value = fromJson(withMembers(json, type, [&name](const QJsonValue& member, const std::string& memberType) {
            return toJson(fromWire(member, memberType, name).view(), kindOf(memberType));
        }));
    }
    if (!value)
        throw BadRecord(fmt::format("{} in {} is no {}", shortened(jsonText(json), 40), name.toStdString(),
                                    type.substr(0, type.find('<'))));
    return std::move(*value);
}

// Dates and times travel as numbers.
QJsonValue toWire(ValueView value, const std::string& type)
{
    const Type kind = kindOf(type);
    if (isInstant(kind) || kind == Type::Time)
        return toJson(timeToEpoch(kind, value).view(), Type::Integer);
    const QJsonValue json = toJson(value, kind);
    if (!(json.isArray() || json.isObject())
        || (type.find("DATE") == std::string::npos && type.find("TIME") == std::string::npos))
        return json;
    return withMembers(json, type, [](const QJsonValue& member, const std::string& memberType) {
        return toWire(fromJson(member).view(), memberType);
    });
}

char delimiterOf(const Table& source, const std::string& property)
{
    const std::string written = source.property(property);
    if (written == "TAB" || written == "SPACE")
        return written == "TAB" ? '\t' : ' ';
    return written.empty() ? ',' : written[0];
}

}  // namespace

QJsonValue fieldOf(const QJsonObject& object, const QString& name)
{
    QJsonValue found = object.value(name);
    for (auto entry = object.begin(); found.isUndefined() && entry != object.end(); ++entry) {
        if (entry.key().compare(name, Qt::CaseInsensitive) == 0)
            found = entry.value();
    }
    return found;
}

RecordCodec::RecordCodec(const Table& source)
    : m_width(source.columns.size()), m_key{{},
                                            formatOf(source, "KEY_FORMAT") == "DELIMITED",
                                            delimiterOf(source, "KEY_DELIMITER")},
      m_value{{}, formatOf(source, "VALUE_FORMAT") == "DELIMITED", delimiterOf(source, "VALUE_DELIMITER")}
{
    const auto field = [&source](std::size_t index) {
        const TableColumn& column = source.columns[index];
        const std::string guessed = column.type == Type::Integer ? "BIGINT" : std::string(typeName(column.type));
        return Field{index, qs(column.name), column.declaredType.empty() ? guessed : exactType(column)};
    };
    for (const int column : source.primaryKey)
        m_key.fields.push_back(field(column));
    for (int i = 0; i < std::ssize(source.columns); ++i) {
        if (!source.columns[i].pseudo && !contains(source.primaryKey, i))
            m_value.fields.push_back(field(i));
    }
}

void RecordCodec::decode(const Part& part, const QJsonValue& json, bool bare, Row& row)
{
    if (json.isNull() || part.fields.empty())
        return;
    if (bare) {
        row[part.fields[0].column] = fromWire(json, part.fields[0].type, part.fields[0].name);
    } else if (json.isObject()) {
        const QJsonObject object = json.toObject();
        for (const Field& field : part.fields)
            row[field.column] = fromWire(fieldOf(object, field.name), field.type, field.name);
    } else if (const QJsonValue inner = parseJson(stringOf(json)); inner.isObject() && !part.delimited) {
        decode(part, inner, false, row);
    } else {
        // The cell in front keeps a line of only empty cells from counting as blank.
        const std::string line = std::string{'x', part.delimiter} + plainText(fromJson(json).view());
        CellGrid cells;
        try {
            cells = splitDelimited(line, part.delimiter, "", Progress());
        } catch (const FileError&) {
            throw BadRecord(shortened(jsonText(json), 40) + " has a quote that is never closed");
        }
        if (cells.rows() != 1 || cells.width(0) != part.fields.size() + 1)
            throw BadRecord(fmt::format("{} is neither an object nor a line of {}", shortened(jsonText(json), 40),
                                        counted(part.fields.size(), "delimited field")));
        for (std::size_t i = 0; i < part.fields.size(); ++i) {
            if (const std::string_view cell = cells.cell(0, i + 1); !cell.empty())
                row[part.fields[i].column] = fromWire(qs(cell), part.fields[i].type, part.fields[i].name);
        }
    }
}

Row RecordCodec::decode(const Event& event) const
{
    Row row(m_width);
    const auto namesItsField = [](const Part& part, const QJsonValue& json) {
        return json.isObject() && !fieldOf(json.toObject(), part.fields[0].name).isUndefined();
    };
    const auto takesObjects = [](const Part& part) { return part.fields[0].type.find('<') != std::string::npos; };
    decode(m_key, event.key, m_key.fields.size() == 1 && (takesObjects(m_key) || !namesItsField(m_key, event.key)),
           row);
    decode(m_value, event.value, m_value.fields.size() == 1 && !event.value.isObject() && !m_value.delimited, row);
    return row;
}

QJsonValue RecordCodec::encode(const Part& part, const Row& row)
{
    QJsonObject object;
    for (const Field& field : part.fields)
        object.insert(field.name, toWire(row[field.column].view(), field.type));
    return object;
}

QJsonValue RecordCodec::key(const Row& row) const
{
    if (std::ranges::all_of(m_key.fields, [&row](const Field& field) { return row[field.column].isNull(); }))
        return {};
    return m_key.fields.size() == 1 ? toWire(row[m_key.fields[0].column].view(), m_key.fields[0].type)
                                    : encode(m_key, row);
}

QJsonValue RecordCodec::value(const Row& row) const
{
    return encode(m_value, row);
}

QJsonValue RecordCodec::delimitedLine(const Part& part, const Row& row)
{
    std::vector<std::string> cells;
    for (const Field& field : part.fields) {
        const QJsonValue json = toWire(row[field.column].view(), field.type);
        std::string cell = json.isString() || json.isNull() ? stringOf(json) : jsonText(json);
        if (field.type == "DOUBLE" && allDigits(cell.substr(cell.starts_with('-') ? 1 : 0)) && !cell.empty())
            cell += ".0";
        cells.push_back(
            cell.find_first_of({part.delimiter, '"', '\n', '\r'}) == std::string::npos ? cell : quotedWith(cell, '"'));
    }
    return qs(joined(cells, {&part.delimiter, 1}));
}

QJsonValue RecordCodec::keyInFormat(const Row& row) const
{
    const QJsonValue plain = key(row);
    return m_key.delimited && !plain.isNull() ? delimitedLine(m_key, row) : plain;
}

QJsonValue RecordCodec::valueInFormat(const Row& row) const
{
    return m_value.delimited ? delimitedLine(m_value, row) : value(row);
}

}  // namespace joinlens::ksqldb
