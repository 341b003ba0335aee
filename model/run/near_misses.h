// The ways in which two keys can differ and still look alike.

#pragma once

#include "model/query/join_keys.h"
#include "model/run/keys.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace joinlens {

/// Those of text, in the order in which they are removed.
constexpr std::array<MissCause, 5> differenceKinds = {MissCause::Invisible, MissCause::Spaces, MissCause::Case,
                                                      MissCause::DecimalPoint, MissCause::LeadingZeros};

/// Its text, without any of those differences but one.
std::string normalisedKey(ValueView value, std::optional<MissCause> except = {});
/// The kinds of difference that must be overlooked for the two to be equal.
std::vector<MissCause> differencesBetween(ValueView a, ValueView b);
/// The characters of a time that are its date, or the digits of a float that can be trusted. Nothing for other keys.
std::optional<int> placesToKeep(const BoundQuery& query, const JoinKey& key, MissCause cause);

}  // namespace joinlens
