#pragma once

#include "model/import/data_files.h"
#include "model/run/grid_edit.h"
#include "model/session/report.h"

namespace joinlens {

/// The edits to the script's INSERTs, for an editable source. If the rows are generated, all of them are written into
/// the script. Throws `SqlError` if the value does not fit the column.
std::vector<TextEdit> scriptEditsFor(const Report& report, const TableEdit& edit);

/// Cells that were pasted from a spreadsheet, as SQL for the top of a script. Throws `Interrupted`.
std::string declarationOf(const ImportedTable& pasted, Dialect dialect, const Progress& progress);

}  // namespace joinlens
