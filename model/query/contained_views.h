#pragma once

#include "model/query/bound_script.h"

#include <set>

namespace joinlens {

/// The CREATE VIEW statements, by their offsets, that need not be seen whole: a later query names the view, and so
/// holds all of it. The one that is shown is left out. Only the script's text and syntax are read.
std::set<int> containedViews(const BoundScript& script, int shownAt);

}  // namespace joinlens
