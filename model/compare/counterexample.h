#pragma once

#include "model/compare/compare.h"

namespace joinlens {

struct Search {
    std::optional<Counterexample> found;
    std::size_t databasesTried = 0;
    std::string obstacle;  // Why the queries could not be run, if they never could.
};

/// Draws databases from the queries' own constants, conditions and sizes, and shrinks the first that tells them apart
/// until no row can be taken away, or hundreds are left. The same queries always give the same answer.
Search findCounterexample(Interpreter& interpreter, const ComparedQuery& first, const ComparedQuery& second,
                          Effort effort);

}  // namespace joinlens
