#include "model/types/composite.h"

#include "model/base/text.h"
#include "model/types/convert.h"
#include "model/types/json_text.h"

#include <cmath>

namespace joinlens {
namespace {

std::string storedPart(ValueView part, const SqlType& type)
{
    if (part.isNull())
        return "null";
    if (type == TypeKind::Boolean)
        return part.integer != 0 ? "true" : "false";
    if (type == TypeKind::Array || type == TypeKind::Row)
        return std::string(part.bytes);
    const std::string text = type.isSinglePrecision() ? floatText(part.real, true) : plainText(part);
    return part.isNumber() && std::isfinite(part.number()) ? text : jsonString(text);
}

Value partFrom(std::string_view json, const SqlType& type)
{
    if (json == "null")
        return {};
    if (json == "true" || json == "false")
        return Value::ofBoolean(json == "true");
    const std::string text = jsonScalarText(json);
    if (type == TypeKind::Unknown && !json.starts_with('"'))
        return looseNumber(ValueView::ofText(text));
    if (isNumeric(type) || type == TypeKind::Blob)
        return converted(ValueView::ofText(text), TypeKind::Text, type);
    return Value::ofText(text);
}

/// Takes an element of an array's text, up to the next comma.
std::optional<std::string> takeElement(std::string_view& text)
{
    text = trimmed(text);
    std::string element;
    bool quoted = false;
    std::size_t literalEnd = 0;  // Spaces up to here were quoted or escaped.
    bool plain = true;
    for (; !text.empty() && (quoted || text[0] != ','); text.remove_prefix(1)) {
        if (text[0] == '\\' && text.size() > 1) {
            text.remove_prefix(1);
            element += text[0];
        } else if (text[0] == '"') {
            quoted = !quoted;
        } else if (!quoted && (text[0] == '{' || text[0] == '}')) {
            throw ValueError("an array of several dimensions cannot be run");
        } else {
            element += text[0];
            continue;
        }
        literalEnd = element.size();
        plain = false;
    }
    while (element.size() > literalEnd && isSpace(element.back()))
        element.pop_back();
    if (quoted || (plain && element.empty()))
        throw ValueError("an array is not well formed");
    return plain && equalsIgnoringCase(element, "NULL") ? std::nullopt : std::optional(element);
}

std::string quotedPart(const std::string& text, bool inArray)
{
    const bool needsQuotes = text.empty()
                             || text.find_first_of(inArray ? "{},\"\\ \t\n\r" : "(),\"\\ \t\n\r") != std::string::npos
                             || (inArray && equalsIgnoringCase(text, "NULL"));
    if (!needsQuotes)
        return text;
    std::string quoted = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\')
            quoted += inArray ? '\\' : c;
        quoted += c;
    }
    return quoted + '"';
}

}  // namespace

const SqlType& partType(const SqlType& whole, std::size_t index)
{
    return whole == TypeKind::Row && index < whole.members().size() ? whole.members()[index].type : whole.element();
}

Value compositeOf(std::span<const Value> parts, const SqlType& type)
{
    if (type == TypeKind::Array && type.element() == TypeKind::Array)
        throw ValueError("an array of several dimensions cannot be run");
    std::string json = "[";
    for (std::size_t i = 0; i < parts.size(); ++i)
        json.append(i > 0 ? "," : "").append(storedPart(parts[i].view(), partType(type, i)));
    return Value::ofText(json + "]");
}

std::vector<Value> partsOf(ValueView composite, const SqlType& type)
{
    std::vector<Value> parts;
    for (const JsonMember& member : jsonMembers(composite.bytes))
        parts.push_back(partFrom(member.json, partType(type, parts.size())));
    return parts;
}

Value parseArray(std::string_view text, const SqlType& type)
{
    text = trimmed(text);
    if (text.size() < 2 || !text.starts_with('{') || !text.ends_with('}'))
        throw ValueError(shortened(quotedWith(text, '\''), 40) + " is not an array such as '{1,2}'");
    std::vector<Value> elements;
    std::string_view rest = trimmed(text.substr(1, text.size() - 2));
    bool more = !rest.empty();
    while (more) {
        const std::optional<std::string> element = takeElement(rest);
        elements.push_back(element ? converted(ValueView::ofText(*element), TypeKind::Text, type.element()) : Value());
        more = !rest.empty();
        if (more)
            rest.remove_prefix(1);  // The comma.
    }
    return compositeOf(elements, type);
}

std::string compositeText(ValueView composite, const SqlType& type)
{
    const bool array = type == TypeKind::Array;
    std::vector<std::string> texts;
    for (const Value& part : partsOf(composite, type)) {
        if (part.isNull())
            texts.emplace_back(array ? "NULL" : "");
        else
            texts.push_back(quotedPart(outputText(part.view(), partType(type, texts.size())), array));
    }
    return array ? "{" + joined(texts, ",") + "}" : "(" + joined(texts, ",") + ")";
}

}  // namespace joinlens
