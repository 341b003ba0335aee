// What makes a word, and which words are not names.

#pragma once

#include <string_view>

namespace joinlens {

bool startsWord(char c);
bool continuesWord(char c);
/// In standard SQL. The word must not be empty.
bool isReserved(std::string_view word);

}  // namespace joinlens
