#pragma once

#include <string>
#include <vector>

namespace joinlens {

enum class Tone { Neutral, Good, Warning, Bad, Info };

struct Badge {
    std::string text;
    Tone tone = Tone::Neutral;
};

/// What is said on a node of the join tree, beside its SQL and its counts.
struct Remarks {
    std::vector<Badge> badges;
    std::vector<std::string> lines;
};

}  // namespace joinlens
