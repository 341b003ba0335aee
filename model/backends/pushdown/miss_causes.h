// Why rows have no partner, worked out in the engine. `model/run/near_misses.h` has the same rules for values at hand.

#pragma once

#include "model/backends/pushdown/join_input.h"

#include <string>

namespace joinlens::pushdown {

enum class NearMisses { Sought, Ignored };

/// Adds to unmatched rows their keys, `named("why")` with the name of the cause, and for a near miss `nearestKeys`.
Rows withCauses(const JoinInput& input, const Rows& unmatched, NearMisses nearMisses = NearMisses::Sought);
/// Empty if no key of the join can nearly match.
Items nearestKeys(const JoinInput& input);
/// A test of such rows.
std::string hasCause(const JoinInput& input, MissCause cause);
MissCause causeNamed(const Value& name);

/// Matches a character that cannot be seen.
std::string invisiblePattern();
/// A test that the two have equal keys, however their types and collations differ.
std::string equalAsGrouped(const Items& a, const Items& b);
/// The keys, as text where the join does not compare them as GROUP BY does. A join on them repeats no row.
Items groupableKeys(const JoinInput& input, const Naming& naming = {});

}  // namespace joinlens::pushdown
