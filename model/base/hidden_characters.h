#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace joinlens {

/// The characters in the text that cannot be seen, apart from the plain space.
std::vector<char32_t> invisibleCharacters(std::string_view text);
/// With spaces at the ends as ␣, and invisible characters by their codes.
std::string withHiddenShown(std::string_view text);
/// With any other space as a plain one, and no other invisible character.
std::string withoutHidden(std::string text);

}  // namespace joinlens
