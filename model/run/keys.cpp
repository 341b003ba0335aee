#include "model/run/keys.h"

#include "model/base/text.h"
#include "model/types/value_words.h"

#include <array>

namespace joinlens {

namespace {

std::string partsText(const Row& key)
{
    std::vector<std::string> parts;
    for (const Value& value : key)
        parts.push_back(shownValue(value.view()));
    return joined(parts, " / ");
}

}  // namespace

bool isNearMiss(MissCause cause)
{
    using enum MissCause;
    return contains(std::array{Spaces, Case, LeadingZeros, DecimalPoint, Invisible, Type, TimeOfDay, LastDigits},
                    cause);
}

std::string_view causeName(MissCause cause)
{
    switch (cause) {
    case MissCause::Null: return "NULL key";
    case MissCause::Padded: return "padded key";
    case MissCause::Empty: return "empty key";
    case MissCause::OtherCondition: return "fails the condition";
    case MissCause::NotClosest: return "not the closest";
    case MissCause::Orphan: return "no such key";
    case MissCause::Spaces: return "spaces";
    case MissCause::Case: return "letter case";
    case MissCause::LeadingZeros: return "leading zeros";
    case MissCause::DecimalPoint: return "trailing .0";
    case MissCause::Invisible: return "invisible characters";
    case MissCause::Type: return "text against a number";
    case MissCause::TimeOfDay: return "time of day";
    case MissCause::LastDigits: return "last digits of a float";
    }
    return "";
}

std::string exampleOf(const MissGroup& group)
{
    if (isNearMiss(group.cause))
        return partsText(group.firstKey) + " against " + partsText(group.nearestKey);
    if (group.cause == MissCause::Orphan)
        return partsText(group.firstKey) + (group.rows > 1 ? ", …" : "");
    return {};
}

std::string_view pairOriginText(bool fansOut)
{
    return fansOut ? "matched (fan-out)" : "matched";
}

std::string missOriginText(Side side, MissCause cause)
{
    return (side == Side::Left ? "left only, " : "right only, ") + std::string(causeName(cause));
}

Count KeySummary::nearMisses() const
{
    Count count = 0;
    for (const MissGroup& group : misses) {
        if (isNearMiss(group.cause))
            count += group.rows;
    }
    return count;
}

}  // namespace joinlens
