#include "model/connections/duckdb/column_types.h"

#include "model/types/decimal.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens::duck {

std::string nameOfType(const SqlType& type)
{
    switch (type.kind) {
    case TypeKind::Integer: return type.precision == SqlType::unlimited ? "BIGINT" : typeName(type);
    case TypeKind::Money: return "DECIMAL(38,2)";
    case TypeKind::Text:
    case TypeKind::Char: return "VARCHAR";
    case TypeKind::Jsonb: return "JSON";
    case TypeKind::Time:
    case TypeKind::Timestamp: return type.withZone ? "TIMESTAMPTZ" : typeName(type.kind);
    case TypeKind::Array:
    case TypeKind::Row: return {};
    default: return isStructured(type) ? "" : typeName(type);
    }
}

std::string castFromText(const std::string& sql, const SqlType& type)
{
    if (type == TypeKind::Interval)
        return fmt::format("CAST(replace({}, '+', '') AS INTERVAL)", sql);
    // DuckDB would count a CHAR's padding in comparisons.
    if (type == TypeKind::Char)
        return fmt::format("rtrim({}, ' ')", sql);
    return fmt::format("CAST({} AS {})", sql, nameOfType(type));
}

void DecimalDigits::add(ValueView number)
{
    const Decimal decimal = Decimal::of(number);
    whole = std::max(whole, decimal.wholeDigits());
    scale = std::max(scale, decimal.scale());
}

// Up to 18 digits are much faster, but DuckDB keeps their products within 18 too, or fails.
std::optional<SqlType> DecimalDigits::type() const
{
    constexpr int mostInWord = 18;
    if (whole + scale > most)
        return std::nullopt;
    return SqlType(TypeKind::Decimal, 2 * (whole + scale) <= mostInWord ? mostInWord : most, scale);
}

}  // namespace joinlens::duck
