#pragma once

#include "model/dialects/dialect.h"

#include <string>
#include <string_view>

namespace joinlens {

/// Throws `StatementError` unless the text is one query that writes nowhere, as far as its words show.
/// Nor may it call one of the `refused` functions, which act past a read-only transaction.
void requireSingleSelect(std::string_view sql, Dialect dialect, Words refused = {});

/// A name that the engine takes exactly as it is.
std::string quotedName(std::string_view name, Dialect dialect);
/// A string literal, as the engine reads it in the session that a `Connection` sets up.
std::string quotedText(std::string_view text, Dialect dialect);

}  // namespace joinlens
