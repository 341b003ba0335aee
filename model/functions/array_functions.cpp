#include "model/base/progress.h"
#include "model/base/text.h"
#include "model/functions/function_table.h"
#include "model/types/composite.h"

#include <array>

namespace joinlens {
namespace {

/// None for NULL.
std::vector<Value> elementsOf(const Arguments& a, std::size_t i)
{
    return partsOf(a[i], a.type(i));
}

// Here NULL is the same as NULL.
bool isSame(const SqlType& type, ValueView x, ValueView y)
{
    ThreadProgress::check();
    if (x.isNull() || y.isNull())
        return x.isNull() == y.isNull();
    const Coercion coercion = coercionFor(type, type, Collation::Binary, Comparing::Equality);
    return compareValues(comparable(x, type, coercion).view(), comparable(y, type, coercion).view()) == 0;
}

Value madeOf(const Arguments& a)
{
    std::vector<Value> parts;
    for (const ValueView part : a)
        parts.emplace_back(part);
    return compositeOf(parts, a.result());
}

Value sizeOfDimension(const Arguments& a)
{
    const std::size_t size = elementsOf(a, 0).size();
    return size == 0 || a.integer(1) != 1 ? Value() : Value::ofInteger(static_cast<std::int64_t>(size));
}

Value element(const Arguments& a)
{
    const std::vector<Value> elements = elementsOf(a, 0);
    return a.integer(1) >= 1 && a.integer(1) <= std::ssize(elements) ? elements[a.integer(1) - 1] : Value();
}

Value slice(const Arguments& a)
{
    const std::vector<Value> elements = elementsOf(a, 0);
    const std::int64_t begin = std::clamp<std::int64_t>(a.count(1) - 1, 0, std::ssize(elements));
    const std::int64_t end = std::clamp<std::int64_t>(a.count(2), begin, std::ssize(elements));
    return compositeOf(std::span(elements).subspan(begin, end - begin), a.result());
}

Value position(const Arguments& a)
{
    const std::vector<Value> elements = elementsOf(a, 0);
    const auto found = std::ranges::find_if(
        elements, [&a](const Value& own) { return isSame(a.type(0).element(), own.view(), a[1]); });
    return found == elements.end() ? Value() : Value::ofInteger(found - elements.begin() + 1);
}

Value without(const Arguments& a)
{
    std::vector<Value> elements = elementsOf(a, 0);
    std::erase_if(elements, [&a](const Value& own) { return isSame(a.type(0).element(), own.view(), a[1]); });
    return a[0].isNull() ? Value() : compositeOf(elements, a.result());
}

/// How many elements of one array are in the other.
std::size_t countAmong(const Arguments& a, std::size_t counted)
{
    const std::vector<Value> others = elementsOf(a, 1 - counted);
    return std::ranges::count_if(elementsOf(a, counted), [&](const Value& own) {
        return !own.isNull() && std::ranges::any_of(others, [&](const Value& other) {
            return isSame(a.type(0).element(), own.view(), other.view());
        });
    });
}

template <std::size_t Inner>
Value containsAll(const Arguments& a)
{
    return Value::ofBoolean(countAmong(a, Inner) == elementsOf(a, Inner).size());
}

Value joinedText(const Arguments& a)
{
    if (a[0].isNull() || a[1].isNull())
        return {};
    std::vector<std::string> texts;
    for (const Value& own : elementsOf(a, 0)) {
        if (!own.isNull())
            texts.push_back(outputText(own.view(), a.type(0).element()));
        else if (a.size() > 2 && !a[2].isNull())
            texts.emplace_back(a.text(2));
    }
    return Value::ofText(joined(texts, a.text(1)));
}

// Without a separator, each character is a piece.
std::vector<Value> piecesOf(const Arguments& a)
{
    std::vector<std::string_view> texts;
    std::string_view rest = a.text(0);
    while (a[1].isNull() && !rest.empty())
        rest.remove_prefix(texts.emplace_back(rest.substr(0, byteOfCharacter(rest, 1))).size());
    if (!rest.empty())
        texts = splitText(rest, a.text(1));
    std::vector<Value> pieces;
    for (const std::string_view text : texts)
        pieces.push_back(a.size() > 2 && !a[2].isNull() && text == a.text(2) ? Value() : Value::ofText(text));
    return pieces;
}

void addEach(const std::vector<Value>& values, const RowSink& add)
{
    for (const Value& value : values)
        add({value});
}

void subscripts(const Arguments& a, const RowSink& add)
{
    const auto size = a.integer(1) == 1 ? std::ssize(elementsOf(a, 0)) : 0;
    for (std::int64_t i = 1; i <= size; ++i)
        add({Value::ofInteger(i)});
}

template <bool Null>
Value allFieldsAre(const Arguments& a)
{
    const auto fits = [](const Value& field) { return field.isNull() == Null; };
    return Value::ofBoolean(a[0].isNull() ? Null : std::ranges::all_of(elementsOf(a, 0), fits));
}

}  // namespace

Value concatenatedArrays(const Arguments& arguments)
{
    std::vector<Value> elements;
    bool allNull = true;
    for (const std::size_t i : {0, 1}) {
        const bool isArray = arguments.type(i) == TypeKind::Array;
        allNull = allNull && isArray && arguments[i].isNull();
        if (isArray)
            std::ranges::move(elementsOf(arguments, i), std::back_inserter(elements));
        else
            elements.emplace_back(arguments[i]);
    }
    return allNull ? Value() : compositeOf(elements, arguments.result());
}

void addArrayFunctions(FunctionTable& table)
{
    // These stand for ARRAY[...], ROW(...), a[i], a[i:j], and IS [NOT] NULL on a row.
    table.scalar("array", NullRule::NeverNull, {{"T?... -> T[]", madeOf}});
    table.scalar("(row)", NullRule::NeverNull, {{"any?... -> any", madeOf}});
    table.strict("[]", {{"T[], int -> T", element}});
    table.strict("[:]", {{"T[], int, int -> T[]", slice}});
    table.scalar("(row is null)", NullRule::NeverNull, {{"any -> boolean", allFieldsAre<true>}});
    table.scalar("(row is not null)", NullRule::NeverNull, {{"any -> boolean", allFieldsAre<false>}});

    table.strict("cardinality",
                 {{"T[] -> int", [](const Arguments& a) { return Value::ofInteger(std::ssize(elementsOf(a, 0))); }}});
    table.strict("array_length", {{"T[], int -> int", sizeOfDimension}});
    table.strict("array_upper", {{"T[], int -> int", sizeOfDimension}});
    table.strict("array_lower", {{"T[], int -> int", [](const Arguments& a) {
                                      return sizeOfDimension(a).isNull() ? Value() : Value::ofInteger(1);
                                  }}});
    table.strict("&&",
                 {{"T[], T[] -> boolean", [](const Arguments& a) { return Value::ofBoolean(countAmong(a, 0) > 0); }}});
    table.strict("@>", {{"T[], T[] -> boolean", containsAll<1>}, {"jsonb, jsonb -> boolean", jsonContains}});
    table.strict("<@", {{"T[], T[] -> boolean", containsAll<0>}, {"jsonb, jsonb -> boolean", [](const Arguments& a) {
                                                                      return jsonContains({std::array{a[1], a[0]}, {}});
                                                                  }}});
    table.scalar("array_cat", NullRule::Unknown, {{"T[], T[] -> T[]", concatenatedArrays}});
    table.scalar("array_append", NullRule::NeverNull, {{"T[], T -> T[]", concatenatedArrays}});
    table.scalar("array_prepend", NullRule::NeverNull, {{"T, T[] -> T[]", concatenatedArrays}});
    table.scalar("array_position", NullRule::Unknown, {{"T[], T -> int", position}});
    table.scalar("array_remove", NullRule::Unknown, {{"T[], T -> T[]", without}});
    table.scalar("array_to_string", NullRule::Unknown, {{"T[], text, text? -> text", joinedText}});
    table.scalar("string_to_array", NullRule::Unknown,
                 {{"text, text, text? -> text[]",
                   [](const Arguments& a) { return a[0].isNull() ? Value() : compositeOf(piecesOf(a), a.result()); }}});

    table.add("unnest", FunctionKind::Table, NullRule::Strict,
              {{"T[] -> T", [](const Arguments& a, const RowSink& add) { addEach(elementsOf(a, 0), add); }}});
    table.add("generate_subscripts", FunctionKind::Table, NullRule::Strict, {{"T[], int -> int", subscripts}});
    table.add(
        "string_to_table", FunctionKind::Table, NullRule::Unknown,
        {{"text, text, text? -> text", [](const Arguments& a, const RowSink& add) { addEach(piecesOf(a), add); }}});
}

}  // namespace joinlens
