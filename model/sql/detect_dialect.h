#pragma once

#include "model/dialects/dialect.h"

#include <string_view>

namespace joinlens {

/// The dialect whose sign comes first in the script, outside comments and strings; else the standard one.
Dialect detectDialect(std::string_view script);

}  // namespace joinlens
