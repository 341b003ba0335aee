#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace joinlens {

struct CodeMeaning {
    std::string_view code;
    std::string_view meaning;
};

struct CodeGroup {
    std::string_view title;
    std::vector<CodeMeaning> codes;
};

/// Every code that a diagnostic can have. The findings come first. docs/codes.md is made of this.
const std::vector<CodeGroup>& diagnosticCodes();
std::optional<std::string_view> meaningOf(std::string_view code);

}  // namespace joinlens
