#pragma once

#include "model/base/encoding.h"
#include "model/import/dump_lexer.h"

namespace joinlens {

// What the first and last lines of a dump say about it.

/// Whether pg_dump, mysqldump or the like wrote it.
bool isDump(std::string_view head);
bool isSqliteDump(std::string_view head);
DumpFlavour flavourOf(std::string_view text);
std::optional<Encoding> encodingOfDump(std::string_view head);
bool lacksItsLastLine(std::string_view text);

}  // namespace joinlens
