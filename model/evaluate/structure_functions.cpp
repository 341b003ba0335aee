#include "model/data/json_values.h"
#include "model/evaluate/sql_functions.h"

#include <QJsonArray>
#include <QJsonObject>

namespace joinlens {

namespace {

// Elements count from 1, and from the end if the index is negative.
Value member(Arguments arguments)
{
    const QJsonValue whole = parseJson(arguments[0].bytes);
    if (!whole.isArray())
        return fromJson(whole[qs(plainText(arguments[1]))]);
    const std::int64_t index = integerOf(arguments[1]);
    return fromJson(whole[index < 0 ? whole.toArray().size() + index : index - 1]);
}

Value array(Arguments elements)
{
    QJsonArray made;
    for (const ValueView element : elements)
        made.append(parseJson(element.bytes));
    return fromJson(made);
}

Value object(Arguments namesAndValues)
{
    QJsonObject made;
    for (std::size_t i = 0; i + 1 < namesAndValues.size(); i += 2)
        made[qs(plainText(fromJson(parseJson(namesAndValues[i].bytes)).view()))] =
            parseJson(namesAndValues[i + 1].bytes);
    return fromJson(made);
}

Value arrayContains(Arguments arguments)
{
    const QJsonArray elements = parseJson(arguments[0].bytes).toArray();
    return Value::ofInteger(std::any_of(elements.begin(), elements.end(), [&arguments](const QJsonValue& element) {
        return compareValues(fromJson(element).view(), arguments[1]) == 0;
    }));
}

Value mapValues(Arguments arguments)
{
    QJsonArray values;
    for (const QJsonValue value : parseJson(arguments[0].bytes).toObject())
        values.append(value);
    return fromJson(values);
}

Value split(Arguments arguments)
{
    const QString separator = qs(plainText(arguments[1]));
    return fromJson(QJsonArray::fromStringList(
        qs(plainText(arguments[0])).split(separator, separator.isEmpty() ? Qt::SkipEmptyParts : Qt::KeepEmptyParts)));
}

// The path is like $.log.tags[0].
Value jsonField(Arguments arguments)
{
    QJsonValue found = parseJson(arguments[0].bytes);
    const QStringList steps = qs(arguments[1].bytes).replace('[', '.').remove(']').split('.', Qt::SkipEmptyParts);
    for (const QString& step : steps.mid(1))
        found = found.isArray() ? std::as_const(found)[step.toInt()] : std::as_const(found)[step];
    if (found.isNull() || found.isUndefined())
        return {};
    return Value::ofText(found.isString() ? stringOf(found) : jsonText(found));
}

}  // namespace

void defineStructureFunctions(const Connection& connection)
{
    defineLenient(connection, "jl_json",
                  [](Arguments a) { return Value::ofText(jsonText(toJson(a[0], static_cast<Type>(a[1].integer)))); });
    defineStrict(connection, "jl_array", array);
    defineStrict(connection, "jl_object", object);
    defineStrict(connection, "jl_member", member);
    defineLenient(connection, "jl_array_contains", arrayContains);
    defineStrict(connection, "jl_array_length",
                 [](Arguments a) { return Value::ofInteger(parseJson(a[0].bytes).toArray().size()); });
    defineStrict(connection, "jl_map_keys", [](Arguments a) {
        return fromJson(QJsonArray::fromStringList(parseJson(a[0].bytes).toObject().keys()));
    });
    defineStrict(connection, "jl_map_values", mapValues);
    defineStrict(connection, "jl_split", split);
    defineStrict(connection, "jl_json_field", jsonField);
}

}  // namespace joinlens
