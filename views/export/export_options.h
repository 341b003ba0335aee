#pragma once

#include <array>
#include <string>

namespace joinlens {

enum class PictureKind { Tree, Graph, Matching, Totals, Timeline, Model };
/// As the command line and lessons name them.
inline constexpr std::array pictureNames{"tree", "graph", "matching", "totals", "timeline", "model"};

enum class FileFormat { Svg, Png, Pdf, Mermaid, Html };
inline constexpr std::array fileSuffixes{"svg", "png", "pdf", "mmd", "html"};

struct ExportOptions {
    PictureKind picture = PictureKind::Tree;
    std::string title = {};
    bool callouts = true;
    bool legend = false;
    bool sql = false;
    bool keyTables = false;
    bool hideValues = false;
    bool footer = true;
    bool dark = false;
    double scale = 1;
};

}  // namespace joinlens
