#pragma once

#include "model/query/bound_query.h"

#include <array>
#include <optional>

namespace joinlens {

/// A join's test that a value of one input lies between two columns of the other.
struct RangeTest {
    struct End {
        ExprId term{};  // Both ends of a BETWEEN have the same.
        ExprId point{};
        ExprId bound{};
        bool inclusive = false;
        bool allowsNull = false;  // The term has OR ... IS NULL.
    };

    Side pointSide{};
    End lower;
    End upper;
};

std::optional<RangeTest> rangeTestOf(const BoundQuery& query, JoinId join);

}  // namespace joinlens
