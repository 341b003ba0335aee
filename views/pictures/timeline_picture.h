#pragma once

#include "views/pictures/picture_kind.h"
#include "views/pictures/time_axis.h"

namespace joinlens {

extern const PictureKind timelinePictureKind;

struct TimelineOptions {
    std::optional<int> current = {};    // The record that has just arrived. Without it, all have, and none stands out.
    std::optional<TimeAxis> axis = {};  // Fitted to the records if not set.
    double width = 760;
    DataValues values = DataValues::Shown;
};

struct Timeline {
    Picture picture;  // Each record is a hotspot whose item is its arrival.
    TimeAxis axis;
};

/// A lane for each source and one for the output. The query must have a replay.
Timeline timelinePicture(const QueryReport& query, const TimelineOptions& options);

}  // namespace joinlens
