#include "model/backends/pushdown/spelling.h"

#include "model/backends/pushdown/with_queries.h"
#include "model/base/text.h"
#include "model/connections/single_select.h"
#include "model/types/convert.h"

#include <QByteArrayView>
#include <QHashFunctions>
#include <fmt/format.h>

namespace joinlens::pushdown {

namespace {

Spelling postgresqlSpelling()
{
    return {.dialect = standardDialect(),
            .textPattern = R"((CAST({} AS TEXT) COLLATE "default"))",
            .replacePattern = "regexp_replace({}, {}, {}, 'g')",
            .matchPattern = "{} ~ {}",
            .sortsGroupsOfUnions = true};
}

Spelling mariadbSpelling()
{
    return {.dialect = mysqlDialect(),
            .textPattern = "(CONVERT({} USING utf8mb4) COLLATE utf8mb4_nopad_bin)",
            .countPattern = "CAST({} AS SIGNED)",
            .replacePattern = "REGEXP_REPLACE({}, {}, {})",
            .matchPattern = "{} REGEXP {}",
            .lengthPattern = "CHAR_LENGTH({})",
            .namesDerivedColumns = false,
            .indexesOnlyGroups = true};
}

Spelling mysqlSpelling()
{
    Spelling spelling = mariadbSpelling();
    spelling.textPattern = "(CONVERT({} USING utf8mb4) COLLATE utf8mb4_0900_bin)";
    spelling.firstGroup = "$1";
    spelling.namesDerivedColumns = true;
    return spelling;
}

Spelling trinoSpelling()
{
    return {.dialect = trinoDialect(),
            .textPattern = "CAST({} AS VARCHAR)",
            .replacePattern = "regexp_replace({}, {}, {})",
            .matchPattern = "regexp_like({}, {})",
            .firstGroup = "$1",
            .offsetComesFirst = true,
            .typesItsLiterals = true};
}

Spelling duckdbSpelling()
{
    return {.dialect = duckdbDialect(),
            .textPattern = R"((CAST({} AS VARCHAR) COLLATE "C"))",
            .replacePattern = "regexp_replace({}, {}, {}, 'g')",
            .matchPattern = "regexp_matches({}, {})",
            .needsSemiJoins = true,
            .sharesWithQueries = true};
}

}  // namespace

const Spelling& spellingOf(Product product)
{
    static const std::map<Product, Spelling> all{{Product::PostgreSql, postgresqlSpelling()},
                                                 {Product::MariaDb, mariadbSpelling()},
                                                 {Product::MySql, mysqlSpelling()},
                                                 {Product::Trino, trinoSpelling()},
                                                 {Product::DuckDb, duckdbSpelling()}};
    return all.at(product);
}

std::string Spelling::text(std::string_view sql) const
{
    return fmt::format(fmt::runtime(textPattern), sql);
}

std::string Spelling::count(std::string_view sql) const
{
    return fmt::format(fmt::runtime(countPattern), sql);
}

std::string Spelling::replaced(std::string_view sql, std::string_view pattern, std::string_view replacement) const
{
    return fmt::format(fmt::runtime(replacePattern), sql, quoted(pattern), quoted(replacement));
}

std::string Spelling::matches(std::string_view sql, std::string_view pattern) const
{
    return "(" + fmt::format(fmt::runtime(matchPattern), sql, quoted(pattern)) + ")";
}

std::string Spelling::length(std::string_view sql) const
{
    return fmt::format(fmt::runtime(lengthPattern), sql);
}

std::string Spelling::quoted(std::string_view text) const
{
    return quotedText(text, dialect);
}

std::string Spelling::limit(std::uint64_t count, std::uint64_t offset) const
{
    if (offset == 0)
        return fmt::format(" LIMIT {}", count);
    return offsetComesFirst ? fmt::format(" OFFSET {} LIMIT {}", offset, count)
                            : fmt::format(" LIMIT {} OFFSET {}", count, offset);
}

std::string Spelling::renamed(const std::string& select, const std::vector<std::string>& names) const
{
    if (namesDerivedColumns)
        return fmt::format("({}) {} ({})", select, aliasFor(select), joined(names, ", "));
    const std::string columns = " (" + joined(names, ", ") + ")";
    return withQuery(aliasFor(select + columns), columns, select);
}

std::optional<std::string> Spelling::hasValue(std::string_view sql, const Value& value, const SqlType& type) const
{
    if (value.isNull())
        return fmt::format("{} IS NULL", sql);
    const ValueView view = value.view();
    if (type == TypeKind::Boolean)
        return fmt::format("{} = {}", sql, view.integer != 0 ? "TRUE" : "FALSE");
    if (view.isExactNumber() && type != TypeKind::Money)
        return fmt::format("{} = {}", sql, plainText(view));
    // A moment is kept in UTC and to the microsecond, which need not be all of it.
    const bool isWholeMoment = type == TypeKind::Timestamp && !type.withZone && view.bytes.find('.') == notFound;
    if (!view.isText() || !(isString(type) || type == TypeKind::Date || type == TypeKind::Uuid || isWholeMoment))
        return std::nullopt;
    const std::string prefix = typesItsLiterals && !isString(type) ? typeName(type.kind) + " " : "";
    const std::string test = fmt::format("{} = {}{}", sql, prefix, quoted(view.bytes));
    // The first test can use an index, and the second holds under any collation.
    return type == TypeKind::Text ? fmt::format("{} AND {} = {}", test, text(sql), quoted(view.bytes)) : test;
}

bool isSortable(const SqlType& type)
{
    return type != TypeKind::Unknown && !type.guessed && !isJson(type) && !isStructured(type) && type != TypeKind::Array
           && type != TypeKind::Row;
}

std::string aliasFor(std::string_view select)
{
    // Spaces do not count, so that typing one changes no statement.
    std::string letters(select);
    std::erase_if(letters, isSpace);
    return fmt::format("t{:06x}", qHash(QByteArrayView(letters)) % 0x1000000U);
}

}  // namespace joinlens::pushdown
