#pragma once

#include "model/backends/memory/evaluator.h"

namespace joinlens {

/// Why a row found no partner.
enum class MissCause : std::uint8_t {
    None,
    Null,
    Padded,  // Its key is NULL because an earlier join found no partner.
    Empty,
    OtherCondition,  // Its key has a partner, but the rest of the condition fails.
    Orphan,
    // From here on, a key on the other side differs only in this.
    Spaces,
    Case,
    LeadingZeros,
    DecimalPoint,
    Invisible,
    Type,
};

inline bool isNearMiss(MissCause cause)
{
    return cause >= MissCause::Spaces;
}

struct MissGroup {
    MissCause cause{};
    RowNumbers rows;
    RowNumbers nearest;  // For a near miss: the row of the other side that each almost matches.
};

/// The unmatched rows of one input, by cause.
struct SideMisses {
    std::vector<MissGroup> groups;
    std::vector<MissCause> causeOf;      // For each row.
    std::vector<MissCause> differences;  // Every way in which near misses differ; a row can differ in several.

    std::size_t nearMisses() const;
};

struct KeyMisses {
    SideMisses left;
    SideMisses right;

    const SideMisses& side(Side which) const { return which == Side::Left ? left : right; }
};

KeyMisses keyMisses(Evaluator& evaluator, JoinId id, const JoinRun& join);

/// "leading zeros"
std::string_view causeName(MissCause cause);
/// The key of the group's first row and, for a near miss, the key that it nearly matches. Empty where keys tell
/// nothing.
std::string exampleOf(const JoinRun& join, Side side, const MissGroup& group);
/// As a literal, with what is hidden in it shown.
std::string shownValue(ValueView value);
/// With spaces at the ends as ␣, and invisible characters by their codes.
std::string withHiddenShown(std::string_view text);
/// The characters in the text that cannot be seen, apart from the plain space.
std::vector<char32_t> invisibleCharacters(std::string_view text);

}  // namespace joinlens
