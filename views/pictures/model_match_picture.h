#pragma once

#include "model/kylin/report.h"
#include "views/pictures/picture_kind.h"

#include <optional>

namespace joinlens {

extern const PictureKind modelMatchPictureKind;

/// The query's tables beside the model's, with the mapping and the fate of each join.
/// `rewriteSteps` is how many steps of the rewrite have been taken; all if it is not set.
Picture modelMatchPicture(const QueryReport& query, const kylin::Match& match, std::optional<std::size_t> rewriteSteps,
                          DataValues values = DataValues::Shown);

Tone matchTone(const kylin::Match& match);
Tone resultsTone(const kylin::Match& match);

}  // namespace joinlens
