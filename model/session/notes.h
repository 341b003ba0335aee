#pragma once

#include "model/query/bound_script.h"

#include <string>
#include <string_view>
#include <vector>

namespace joinlens {

constexpr std::string_view noteMarker = "-- note";

/// A `-- note:` comment.
struct Note {
    std::string text;
    std::string table;  // From `-- note(table):`
    SourceRange range;
    SourceRange line;  // The one that it is about.
};

std::vector<Note> notesIn(const BoundScript& script);

}  // namespace joinlens
