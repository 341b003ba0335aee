// A lesson's prose: `code`, **bold** and *italic*, a paragraph to a line, and "- " before the items of a list.
// Markdown proper would take the stars of COUNT(*) and a * b for marks, and users' <tags> for HTML.

#pragma once

#include <string>
#include <string_view>

namespace joinlens {

/// One line, with no element around it.
std::string inlineHtml(std::string_view line);
std::string proseHtml(std::string_view prose);
std::string withoutMarkup(std::string_view line);

}  // namespace joinlens
