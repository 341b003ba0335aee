// Our types as DuckDB's.

#pragma once

#include "model/types/sql_type.h"
#include "model/types/value.h"

namespace joinlens::duck {

/// Empty for what is no scalar. A decimal needs its precision. Text has no length, since DuckDB would ignore it.
std::string nameOfType(const SqlType& type);
/// SQL that makes a value of that type of the text in which we store it.
std::string castFromText(const std::string& sql, const SqlType& type);

/// The digits that some exact numbers need.
struct DecimalDigits {
    static constexpr int most = 38;

    int whole = 0;
    int scale = 0;

    void add(ValueView number);
    /// With room for larger numbers. Nothing if DuckDB has no decimal that is wide enough.
    std::optional<SqlType> type() const;
};

}  // namespace joinlens::duck
