#pragma once

#include "model/base/source.h"
#include "model/dialects/dialect.h"

#include <optional>
#include <string_view>

namespace joinlens {

/// The dialect whose sign comes first in the script, outside comments and strings; else the standard one.
Dialect detectDialect(std::string_view script);

struct DialectSign {
    Dialect dialect;
    SourceRange word;
};

/// The first word that means something of its own in some dialect, although any dialect may have it as a name.
std::optional<DialectSign> hintedDialect(std::string_view script);

}  // namespace joinlens
