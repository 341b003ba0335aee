#include "model/types/json_writer.h"

#include "model/types/composite.h"
#include "model/types/convert.h"
#include "model/types/json_values.h"

#include <QString>

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace joinlens {

void JsonWriter::beginValue()
{
    if (std::exchange(m_named, false) || m_oneLine.empty())
        return;
    const bool first = std::exchange(m_first, false);
    m_json += first ? "" : ",";
    if (!m_oneLine.back())
        m_json.append("\n").append(2 * m_oneLine.size(), ' ');
    else if (!first)
        m_json += ' ';
}

void JsonWriter::close(char closing)
{
    const bool oneLine = m_oneLine.back();
    m_oneLine.pop_back();
    if (!std::exchange(m_first, false) && !oneLine)
        m_json.append("\n").append(2 * m_oneLine.size(), ' ');
    m_json += closing;
}

JsonWriter::Scope JsonWriter::object()
{
    beginValue();
    m_json += '{';
    m_oneLine.push_back(false);
    m_first = true;
    return {*this, '}'};
}

JsonWriter::Scope JsonWriter::array(bool oneLine)
{
    beginValue();
    m_json += '[';
    m_oneLine.push_back(oneLine);
    m_first = true;
    return {*this, ']'};
}

JsonWriter& JsonWriter::key(std::string_view name)
{
    text(name);
    m_json += ": ";
    m_named = true;
    return *this;
}

void JsonWriter::text(std::string_view text)
{
    beginValue();
    // A database can hold text that is not UTF-8.
    const QByteArrayView bytes(text.data(), std::ssize(text));
    const std::string repaired = bytes.isValidUtf8() ? std::string() : QString::fromUtf8(bytes).toStdString();
    const std::string_view valid = repaired.empty() ? text : repaired;
    m_json += '"';
    for (const char c : valid) {
        if (c == '"' || c == '\\')
            m_json += {'\\', c};
        else if (static_cast<unsigned char>(c) < ' ')
            m_json += c == '\n' ? "\\n" : fmt::format("\\u{:04x}", static_cast<int>(c));
        else
            m_json += c;
    }
    m_json += '"';
}

void JsonWriter::texts(const std::vector<std::string>& texts)
{
    const Scope list = array(true);
    for (const std::string& one : texts)
        text(one);
}

void JsonWriter::raw(std::string_view json)
{
    beginValue();
    m_json += json;
}

void JsonWriter::number(std::size_t number)
{
    value(ValueView::ofInteger(static_cast<std::int64_t>(number)));
}

void JsonWriter::boolean(bool truth)
{
    beginValue();
    m_json += truth ? "true" : "false";
}

void JsonWriter::value(ValueView value, const SqlType& type)
{
    if (type == TypeKind::Boolean && value.kind == ValueKind::Integer && (value.integer == 0 || value.integer == 1)) {
        boolean(value.integer != 0);
    } else if (value.isNull() || (value.isNumber() && std::isfinite(value.real) && type != TypeKind::Money)) {
        beginValue();
        m_json += value.isNull() ? "null" : (type.isSinglePrecision() ? outputText(value, type) : sqlLiteral(value));
    } else if (type == TypeKind::Array && !type.declared) {
        const Scope elements = array(true);
        for (const Value& element : partsOf(value, type))
            this->value(element.view(), type.element());
    } else if (const QJsonValue json = isStructured(type) ? toJson(value, type) : QJsonValue();
               json.isArray() || json.isObject()) {
        raw(jsonText(json));
    } else {
        text(outputText(value, type));
    }
}

}  // namespace joinlens
