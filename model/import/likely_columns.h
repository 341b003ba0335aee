#pragma once

#include "model/import/file_formats.h"

namespace joinlens {

/// By the words of a script, since its files are read before it can be bound. A wrong answer costs only time or room.
LikelyColumns columnsLikelyUsedBy(std::string_view script);

}  // namespace joinlens
