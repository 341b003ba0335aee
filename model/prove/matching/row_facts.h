// What the solver, to which a subquery is an unknown value, can be told about one. Where a fact speaks of "some row",
// new variables stand for it.

#pragma once

#include "model/prove/plans/algebra.h"

namespace joinlens::prove {

/// What is true of any row of the input.
Term factAboutRow(Algebra& algebra, const Input& input);
/// How the subquery's value goes with `hasRows`, its EXISTS.
Term factAboutValue(Algebra& algebra, Term subquery, Term hasRows);

}  // namespace joinlens::prove
