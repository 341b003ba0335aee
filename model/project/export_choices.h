#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace joinlens {

struct Paper {
    std::string_view name;
    const char* title = "";
    // Upright, in points.
    double width = 0;
    double height = 0;
};

inline constexpr std::array<Paper, 2> papers{{{"a4", "A4", 595, 842}, {"letter", "Letter", 612, 792}}};
/// In place of a paper's name, for a file that is as large as its picture.
constexpr std::string_view noPaper = "none";
constexpr double smallestScale = 0.1;
constexpr double largestScale = 10;

/// Null if there is none.
inline const Paper* paperNamed(std::string_view name)
{
    for (const Paper& paper : papers) {
        if (paper.name == name)
            return &paper;
    }
    return nullptr;
}

inline constexpr std::array exportSwitchNames{"structure_only", "callouts",    "legend", "sql",
                                              "key_tables",     "hide_values", "footer"};

/// Options of an export by their names, as a workspace or a command line has them. What is not set keeps its default.
struct ExportChoices {
    std::optional<std::string> title = {};
    std::optional<std::string> picture = {};
    std::optional<std::string> format = {};
    std::optional<std::string> paper = {};
    std::optional<bool> dark = {};
    std::optional<double> scale = {};
    std::map<std::string, bool> switches = {};

    bool operator==(const ExportChoices&) const = default;
};

}  // namespace joinlens
