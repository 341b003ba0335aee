#pragma once

#include "model/run/counts.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace joinlens {

/// Why a row found no partner.
enum class MissCause : std::uint8_t {
    Null,
    Padded,  // Its key is NULL because an earlier join found no partner.
    Empty,
    OtherCondition,  // Its key has a partner, but the rest of the condition fails.
    NotClosest,      // The same, under an ASOF join, where it may also pass and be passed over.
    Orphan,
    // A key on the other side differs only in one of these.
    Spaces,
    Case,
    LeadingZeros,
    DecimalPoint,
    Invisible,
    Type,
    TimeOfDay,
    LastDigits,  // Of a float.
};

bool isNearMiss(MissCause cause);
/// "leading zeros"
std::string_view causeName(MissCause cause);

struct MissGroup {
    MissCause cause{};
    Count rows = 0;
    Row firstKey = {};
    Row nearestKey = {};  // For a near miss: the key on the other side that the first almost matches.
};

/// The first key and, for a near miss, the key that it nearly matches. Empty where keys tell nothing.
std::string exampleOf(const MissGroup& group);

/// The unmatched rows of one input of a join, by cause.
struct KeySummary {
    std::vector<MissGroup> misses;
    /// Every way in which near misses differ; a row can differ in several.
    std::vector<MissCause> differences;

    Count nearMisses() const;
};

/// What the values of one key of a join are like, on both sides.
struct KeySurvey {
    std::vector<char32_t> invisible;
    std::size_t longestText = 0;
    bool everyTextIsANumber = true;
    bool hasNumbers = false;
};

/// Why two values that are written differently may match.
enum class Looseness { TextAsNumber, DigitsOfFraction };

struct KeyPair {
    Value left;
    Value right;
};

/// What a key table says of a pair, and of a row that has no partner.
std::string_view pairOriginText(bool fansOut);
std::string missOriginText(Side side, MissCause cause);

/// For an engine whose records have keys: how one join of a chain keys its output. Usually that is its own key.
struct RecordKeying {
    JoinId join{};
    bool keepsEarlierKey = false;
    /// Instead, the key is these columns of the first table.
    std::optional<std::vector<int>> firstTablesKey = {};
};

}  // namespace joinlens
