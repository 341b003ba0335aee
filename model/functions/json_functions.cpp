#include "model/base/text.h"
#include "model/functions/function_table.h"
#include "model/types/composite.h"
#include "model/types/json_text.h"

#include <cmath>

namespace joinlens {
namespace {

using MaybeJson = std::optional<std::string_view>;

std::string_view documentOf(const Arguments& a, std::size_t i = 0)
{
    return trimmed(a.text(i));
}

Value asResult(MaybeJson json, const SqlType& type)
{
    if (!json)
        return {};
    if (type == TypeKind::Text)
        return *json == "null" ? Value() : Value::ofText(jsonScalarText(*json));
    return Value::ofText(type == TypeKind::Jsonb ? normalisedJson(*json) : *json);
}

/// A negative index counts from the end.
std::optional<std::size_t> placeIn(const std::vector<JsonMember>& elements, std::int64_t index)
{
    const std::int64_t place = index < 0 ? std::ssize(elements) + index : index;
    return place >= 0 && place < std::ssize(elements) ? std::optional<std::size_t>(place) : std::nullopt;
}

MaybeJson memberOf(std::string_view json, ValueView step)
{
    const std::vector<JsonMember> members = jsonMembers(json);
    if (step.kind == ValueKind::Integer) {
        const std::optional<std::size_t> place = placeIn(members, step.integer);
        return place && isJsonArray(json) ? MaybeJson(members[*place].json) : std::nullopt;
    }
    const auto last = std::find_if(members.rbegin(), members.rend(),
                                   [step](const JsonMember& member) { return member.key == step.bytes; });
    return last != members.rend() && isJsonObject(json) ? MaybeJson(last->json) : std::nullopt;
}

Value member(const Arguments& a)
{
    // JSONB holds a scalar as an array of one.
    const std::string_view json = documentOf(a);
    if (a.type(0) == TypeKind::Jsonb && a[1].kind == ValueKind::Integer && !isJsonArray(json) && !isJsonObject(json))
        return asResult(a[1].integer == 0 || a[1].integer == -1 ? MaybeJson(json) : std::nullopt, a.result());
    return asResult(memberOf(json, a[1]), a.result());
}

Value atPath(const Arguments& a)
{
    std::vector<Value> steps;
    for (std::size_t i = 1; i < a.size(); ++i)
        steps.emplace_back(a[i]);
    if (a.type(1) == TypeKind::Array)
        steps = partsOf(a[1], a.type(1));
    MaybeJson found = documentOf(a);
    for (const Value& step : steps) {
        if (!found || step.isNull())
            return {};
        const std::optional<Value> index = isJsonArray(*found) ? parseNumber(step.view().bytes) : std::nullopt;
        found = memberOf(*found, index.value_or(step).view());
    }
    return asResult(found, a.result());
}

bool holds(std::string_view outer, std::string_view inner)
{
    const bool structured = isJsonObject(inner) || isJsonArray(inner);
    if (!structured)
        return inner.starts_with('"') ? outer == inner : withoutTrailingZeros(outer) == withoutTrailingZeros(inner);
    const std::vector<JsonMember> own = jsonMembers(outer);
    return outer[0] == inner[0] && std::ranges::all_of(jsonMembers(inner), [&own](const JsonMember& wanted) {
               return std::ranges::any_of(own, [&wanted](const JsonMember& member) {
                   return member.key == wanted.key && holds(member.json, wanted.json);
               });
           });
}

bool hasKey(std::string_view json, std::string_view key)
{
    if (isJsonObject(json))
        return memberOf(json, ValueView::ofText(key)).has_value();
    const std::string quoted = jsonString(key);
    return json == quoted || std::ranges::any_of(jsonMembers(json), [&quoted](const JsonMember& element) {
               return element.json == quoted;
           });
}

template <bool All>
Value hasKeys(const Arguments& a)
{
    for (const Value& key : partsOf(a[1], a.type(1))) {
        if (!key.isNull() && hasKey(documentOf(a), key.view().bytes) != All)
            return Value::ofBoolean(!All);
    }
    return Value::ofBoolean(All);
}

Value typeOfJson(const Arguments& a)
{
    switch (documentOf(a).empty() ? '\0' : documentOf(a)[0]) {
    case '{': return Value::ofText("object");
    case '[': return Value::ofText("array");
    case '"': return Value::ofText("string");
    case 'n': return Value::ofText("null");
    case 't':
    case 'f': return Value::ofText("boolean");
    default: return Value::ofText("number");
    }
}

std::vector<JsonMember> membersOf(const Arguments& a, bool ofObject)
{
    if (ofObject ? !isJsonObject(documentOf(a)) : !isJsonArray(documentOf(a)))
        throw ValueError(shortened(documentOf(a), 40) + (ofObject ? " is not a JSON object" : " is not a JSON array"));
    return jsonMembers(documentOf(a));
}

std::string written(const std::vector<JsonMember>& members, bool object)
{
    std::vector<std::string> parts;
    for (const JsonMember& member : members)
        parts.push_back((object ? jsonString(member.key) + ": " : "") + std::string(member.json));
    return object ? "{" + joined(parts, ", ") + "}" : "[" + joined(parts, ", ") + "]";
}

Value builtArray(const Arguments& a)
{
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < a.size(); ++i)
        parts.push_back(jsonOfValue(a[i], a.type(i)));
    return asResult("[" + joined(parts, ", ") + "]", a.result());
}

Value builtObject(const Arguments& a)
{
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < a.size(); i += 2) {
        if (i + 1 == a.size() || a[i].isNull())
            throw ValueError("a JSON object needs a key that is not NULL for each value");
        parts.push_back(jsonString(jsonScalarText(jsonOfValue(a[i], a.type(i)))) + " : "
                        + jsonOfValue(a[i + 1], a.type(i + 1)));
    }
    return asResult("{" + joined(parts, ", ") + "}", a.result());
}

template <bool Object, bool AsText>
void eachMember(const Arguments& a, const RowSink& add)
{
    for (const JsonMember& member : membersOf(a, Object)) {
        const Value value = asResult(member.json, AsText ? TypeKind::Text : TypeKind::Json);
        add(Object ? std::vector{Value::ofText(member.key), value} : std::vector{value});
    }
}

void eachKey(const Arguments& a, const RowSink& add)
{
    for (const JsonMember& member : membersOf(a, true))
        add({Value::ofText(member.key)});
}

void addOperators(FunctionTable& table)
{
    table.strict("->", {{"jsonb, text -> jsonb", member},
                        {"jsonb, int -> jsonb", member},
                        {"json, text -> json", member},
                        {"json, int -> json", member}});
    table.strict("->>", {{"jsonb, text -> text", member},
                         {"jsonb, int -> text", member},
                         {"json, text -> text", member},
                         {"json, int -> text", member}});
    table.strict("#>", {{"jsonb, text[] -> jsonb", atPath}, {"json, text[] -> json", atPath}});
    table.strict("#>>", {{"jsonb, text[] -> text", atPath}, {"json, text[] -> text", atPath}});
    table.strict("?", {{"jsonb, text -> boolean",
                        [](const Arguments& a) { return Value::ofBoolean(hasKey(documentOf(a), a.text(1))); }}});
    table.strict("?|", {{"jsonb, text[] -> boolean", hasKeys<false>}});
    table.strict("?&", {{"jsonb, text[] -> boolean", hasKeys<true>}});
}

void addTableFunctions(FunctionTable& table)
{
    const auto add = [&table](std::string_view name, Signature signature) {
        table.add(name, FunctionKind::Table, NullRule::Strict, {signature});
    };
    add("json_array_elements", {"json -> value:json", eachMember<false, false>});
    add("jsonb_array_elements", {"jsonb -> value:jsonb", eachMember<false, false>});
    add("json_array_elements_text", {"json -> value:text", eachMember<false, true>});
    add("jsonb_array_elements_text", {"jsonb -> value:text", eachMember<false, true>});
    add("json_each", {"json -> key:text, value:json", eachMember<true, false>});
    add("jsonb_each", {"jsonb -> key:text, value:jsonb", eachMember<true, false>});
    add("json_each_text", {"json -> key:text, value:text", eachMember<true, true>});
    add("jsonb_each_text", {"jsonb -> key:text, value:text", eachMember<true, true>});
    add("json_object_keys", {"json -> text", eachKey});
    add("jsonb_object_keys", {"jsonb -> text", eachKey});
}

}  // namespace

std::string jsonOfValue(ValueView value, const SqlType& type)
{
    if (value.isNull() || type == TypeKind::Boolean)
        return asciiLower(displayText(value, type));
    if (isJson(type))
        return std::string(value.bytes);
    if (type == TypeKind::Array || type == TypeKind::Row) {
        std::vector<std::string> parts;
        for (const Value& part : partsOf(value, type)) {
            const std::string key = type == TypeKind::Row ? jsonString(type.members().at(parts.size()).name) + ":" : "";
            parts.push_back(key + jsonOfValue(part.view(), partType(type, parts.size())));
        }
        return type == TypeKind::Row ? "{" + joined(parts, ",") + "}" : "[" + joined(parts, ",") + "]";
    }
    std::string text = outputText(value, type);
    if (type == TypeKind::Timestamp && isFinite(storedInstant(value)))
        text.replace(text.find(' '), 1, "T").append(type.withZone ? ":00" : "");
    return value.isNumber() && std::isfinite(value.number()) && type != TypeKind::Money ? text : jsonString(text);
}

Value jsonContains(const Arguments& arguments)
{
    const std::string_view outer = documentOf(arguments, 0);
    const std::string_view inner = documentOf(arguments, 1);
    // At the top, an array also contains each of its scalars.
    const bool scalarInArray = isJsonArray(outer) && !isJsonArray(inner) && !isJsonObject(inner);
    return Value::ofBoolean(holds(outer, scalarInArray ? "[" + std::string(inner) + "]" : std::string(inner)));
}

Value concatenatedJson(const Arguments& arguments)
{
    if (arguments[0].isNull() || arguments[1].isNull())
        return {};
    const bool objects = isJsonObject(documentOf(arguments, 0)) && isJsonObject(documentOf(arguments, 1));
    std::vector<JsonMember> members;
    for (const std::size_t i : {0, 1}) {
        const std::string_view json = documentOf(arguments, i);
        if (objects || isJsonArray(json))
            std::ranges::move(jsonMembers(json), std::back_inserter(members));
        else
            members.push_back({"", json});
    }
    return asResult(written(members, objects), arguments.result());
}

Value jsonWithout(const Arguments& arguments)
{
    const bool object = isJsonObject(documentOf(arguments)) && arguments[1].isText();
    std::vector<JsonMember> members = membersOf(arguments, object);
    if (arguments[1].isText()) {
        std::erase_if(members, [&](const JsonMember& member) {
            return object ? member.key == arguments.text(1) : member.json == jsonString(arguments.text(1));
        });
    } else if (const std::optional<std::size_t> place = placeIn(members, arguments.integer(1))) {
        members.erase(members.begin() + static_cast<std::ptrdiff_t>(*place));
    }
    return asResult(written(members, object), arguments.result());
}

void addJsonFunctions(FunctionTable& table)
{
    addOperators(table);
    addTableFunctions(table);
    const ScalarFunction length = [](const Arguments& a) { return Value::ofInteger(std::ssize(membersOf(a, false))); };
    const ScalarFunction fromValue = [](const Arguments& a) {
        return asResult(jsonOfValue(a[0], a.type(0)), a.result());
    };
    table.strict("json_extract_path", {{"json, text... -> json", atPath}});
    table.strict("jsonb_extract_path", {{"jsonb, text... -> jsonb", atPath}});
    table.strict("json_extract_path_text", {{"json, text... -> text", atPath}});
    table.strict("jsonb_extract_path_text", {{"jsonb, text... -> text", atPath}});
    table.strict("json_typeof", {{"json -> text", typeOfJson}});
    table.strict("jsonb_typeof", {{"jsonb -> text", typeOfJson}});
    table.strict("json_array_length", {{"json -> int", length}});
    table.strict("jsonb_array_length", {{"jsonb -> int", length}});
    table.strict("to_json", {{"any -> json", fromValue}});
    table.strict("to_jsonb", {{"any -> jsonb", fromValue}});
    table.scalar("json_build_array", NullRule::NeverNull, {{"any?... -> json", builtArray}});
    table.scalar("jsonb_build_array", NullRule::NeverNull, {{"any?... -> jsonb", builtArray}});
    table.scalar("json_build_object", NullRule::NeverNull, {{"any?... -> json", builtObject}});
    table.scalar("jsonb_build_object", NullRule::NeverNull, {{"any?... -> jsonb", builtObject}});
}

}  // namespace joinlens
