#pragma once

// Takes pieces from the front of the text of a date, a time or an interval.

#include "model/base/text.h"
#include "model/types/temporal.h"

#include <algorithm>

namespace joinlens::scanning {

inline bool isLetter(char c)
{
    return asciiUpper(c) >= 'A' && asciiUpper(c) <= 'Z';
}

inline bool take(std::string_view& text, char c)
{
    const bool found = text.starts_with(c);
    text.remove_prefix(found ? 1 : 0);
    return found;
}

template <typename Test>
std::string_view takeWhile(std::string_view& text, const Test& test)
{
    const std::string_view run = text.substr(0, std::ranges::find_if_not(text, test) - text.begin());
    text.remove_prefix(run.size());
    return run;
}

std::optional<int> takeDigits(std::string_view& text, std::size_t fewest, std::size_t most);
/// 13:45, 13:45:30 or 13:45:30.5
std::optional<Micros> takeClock(std::string_view& text, int mostHours);
/// All of the text as +05, -0330 or +5:30.
std::optional<Micros> signedOffset(std::string_view text);

}  // namespace joinlens::scanning
