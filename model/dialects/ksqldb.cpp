#include "model/base/text.h"
#include "model/dialects/dialect.h"
#include "model/dialects/ksqldb_functions.h"

#include <fmt/core.h>

#include <cmath>

namespace joinlens {

namespace {

// Java cuts a fraction off, and writes a whole double with ".0".
Value castAsJava(ValueView value, const SqlType& from, const SqlType& to)
{
    if (to == TypeKind::Integer && value.kind == ValueKind::Real)
        return converted(ValueView::ofReal(std::trunc(value.real)), from, to);
    if (to == TypeKind::Integer && value.kind == ValueKind::Decimal)
        return converted(Decimal::of(value).rounded(0, Rounding::TowardZero).value().view(), from, to);
    if (to == TypeKind::Text && from == TypeKind::Float && value.isNumber()) {
        const std::string digits = plainText(value);
        return Value::ofText(digits.find_first_not_of("-0123456789") == std::string::npos ? digits + ".0" : digits);
    }
    return converted(value, from, to);
}

std::string spellType(const SqlType& type)
{
    if (type == TypeKind::Unknown || type == TypeKind::Text)
        return "STRING";
    if (type == TypeKind::Float || (type == TypeKind::Decimal && type.precision == SqlType::unlimited))
        return "DOUBLE";
    return typeName(type);
}

std::string topicOptions(std::string_view table)
{
    return fmt::format(" WITH (KAFKA_TOPIC={}, VALUE_FORMAT='JSON')", quotedWith(asciiLower(table), '\''));
}

constexpr NameRules names{
    .upperCasesBare = true,
    .caseCounts = true,
    .quote = '`',
    .quotedCteDiffersFromTable = false,
    .tableNameQualifies = true,
    .aliasIsRow = false,
    .seesOutputNames = false,
    .sessionValues = false,
};

constexpr GrammarFlags grammar{
    .commaJoins = false,
    .joinsWithoutOn = false,
    .nestedJoins = false,
    .subqueries = false,
    .withQueries = false,
    .setOperations = false,
    .orderBy = false,
    .distinct = false,
    .severalRowsInInsert = false,
    .changesRows = false,
    .settings = false,
    .declaresTypes = false,
    .declaresIndexes = false,
    .inheritance = false,
    .namedWindows = false,
    .namedArguments = false,
    .streaming = true,
};

constexpr Semantics semantics{
    .numberAsKey = NumberAsKey::Constant,
    .comparisonWithNullIsFalse = true,
    .sumOfNothingIsZero = true,
    .failureIsNull = true,
    .literalsAdapt = false,
    .cast = castAsJava,
    .likeEscape = "",
    .concatenatesArrays = false,
    .structures = true,
    .insertsFirstColumns = false,
    .numbersIntegerKeys = false,
    .keyedRecords = true,
    .forgiving = false,
};

}  // namespace

Dialect ksqldbDialect()
{
    static const DialectDescriptor descriptor{
        .name = "ksqldb",
        .title = "ksqlDB",
        .signs = {"CREATE STREAM", "REPLACE STREAM", "SOURCE STREAM", "EMIT CHANGES", "EMIT FINAL", "WITHIN # _",
                  "WITHIN ( _", "( KAFKA_TOPIC =", ", KAFKA_TOPIC ="},
        .lexis = {.bracketedNames = false},
        .names = names,
        .grammar = grammar,
        .semantics = semantics,
        .spellings = {.type = spellType, .tableOptions = topicOptions},
        .functions = ksqldbFunctions(),
    };
    return Dialect(descriptor);
}

}  // namespace joinlens
