#pragma once

#include "views/pictures/picture.h"

namespace joinlens {

/// The query's tables beside the model's, with the mapping and the fate of each join.
/// `rewriteSteps` is how many steps of the rewrite have been taken; all if it is not set.
Picture matchPicture(const Report& report, const QueryReport& query, const kylin::Match& match,
                     std::optional<std::size_t> rewriteSteps = {}, bool hideValues = false);

Tone matchTone(const kylin::Match& match);
Tone resultsTone(const kylin::Match& match);

}  // namespace joinlens
