#pragma once

#include "model/backends/pushdown/inquiry.h"

namespace joinlens::pushdown {

/// The user's query as it is written, with a LIMIT for each page.
SharedGrid resultGrid(const Inquiry& inquiry);
/// Of a block, or of a stage from its grouping on. Null if those rows cannot be listed.
SharedGrid gridAfterGrouping(const Inquiry& inquiry, const RowChoice& choice);

}  // namespace joinlens::pushdown
