#pragma once

#include "model/sql/dialect.h"
#include "model/sql/types.h"

#include <vector>

namespace joinlens {

enum class FunctionKind : std::uint8_t { Scalar, Aggregate, Window };

/// What a function does with NULL. The null analysis believes this, so it must hold for every input.
enum class NullRule : std::uint8_t {
    Unknown,
    Strict,        // A NULL argument gives NULL.
    FirstNonNull,  // COALESCE
    AnyNonNull,    // GREATEST: NULL only if every argument is.
    NeverNull,     // CONCAT
    NullIf,
    Choice,    // IF(test, a, b)
    SkipsRow,  // An aggregate that ignores a row whose first argument is NULL, and is NULL over no rows.
    Counts,    // The same, but 0 over no rows.
    Volatile,  // Its value does not follow from its arguments.
};

enum class ResultRule : std::uint8_t { Fixed, First, Last, Common };

struct Function {
    std::string_view name;
    FunctionKind kind = FunctionKind::Scalar;
    int fewestArguments = 0;
    int mostArguments = 0;
    NullRule nulls = NullRule::Unknown;
    ResultRule result = ResultRule::Fixed;
    Type resultType = Type::Unknown;
    Type expects = Type::Unknown;  // Of the first argument; a hint for columns whose type is inferred.
    std::string_view runAs;        // The SQLite function that computes it. Empty if there is none.
};

/// Synonyms give the same object. Null if the function is not known.
const Function* findFunction(std::string_view name, Dialect dialect = Dialect::Standard,
                             std::optional<int> arguments = {});

}  // namespace joinlens
