#pragma once

#include "model/backends/pushdown/inquiry.h"

namespace joinlens::pushdown {

/// From the flows that were counted with the joins and filters. It asks only what those leave open.
Total waterfallOf(const Inquiry& inquiry, const FollowedTotal& followed);

}  // namespace joinlens::pushdown
