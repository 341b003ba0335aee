#pragma once

#include "model/import/import_options.h"
#include "model/types/temporal.h"

namespace joinlens {

/// The cell in its smallest form: as a number if that gives back the very same text, and else as text.
ValueView compactForm(std::string_view text);

/// A number as people write it: with this decimal mark, perhaps with grouped thousands or a currency sign.
/// Nothing for what would lose something as a number: leading zeros, too many digits, spaces around it.
std::optional<Value> readNumber(std::string_view text, char decimalMark);

struct WrittenDate {
    Micros instant = 0;
    bool hasTime = false;
};

/// ISO, 2024/01/31, 31.01.2024, 31 Jan 2024, Jan 31, 2024, or 31/01/2024 in the given order; each with or without a
/// time.
std::optional<WrittenDate> readDate(std::string_view text, DateOrder order);

/// A date or a time in UTC as programs write them: 2024-01-31, 2024-01-31 10:00 or 2024-01-31T10:00:00.125Z.
struct PlainInstant {
    std::string_view date;
    std::string_view clock = {};     // With its seconds, if it has them.
    std::string_view fraction = {};  // With its point.
    std::string_view zone = {};
    bool hasT = false;

    /// As a timestamp is stored.
    void writeTo(std::string& text) const;
};

/// Much quicker than `readDate`, which takes all that this takes.
std::optional<PlainInstant> readPlainInstant(std::string_view text);

/// Different decimals, as they are written, are equal only if one has more zeros at its end.
class PlacesSeen {
public:
    void add(ValueView number);
    void add(const PlacesSeen& others);
    bool mayMerge() const;

private:
    // A bit for each number of places.
    std::uint64_t m_all = 0;
    std::uint64_t m_endingInZero = 0;
};

/// Whether it is a number or a date in any of these spellings, or digits that could be a code.
bool isNumberOrDate(std::string_view text);

std::optional<bool> readBoolean(std::string_view text);

/// NULL, N/A and the like.
bool isMissingMarker(std::string_view text);

}  // namespace joinlens
