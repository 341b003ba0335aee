#pragma once

#include "model/import/data_files.h"
#include "model/session/report.h"

namespace joinlens {

/// A change to a small table, as made in its grid.
struct TableEdit {
    enum class Kind { SetCell, AddRow, RemoveRow, MoveUp, MoveDown };  // Only records have an order.
    Kind kind = Kind::SetCell;
    TableId table{};
    std::size_t row = 0;
    std::string column = {};
    std::string typed = {};  // Empty or NULL means NULL; single quotes keep such text as text.
};

/// Whether the table's rows stand in the script, or can be put there.
bool isEditable(const Report& report, const SourceReport& source);

/// The edits to the script's INSERTs. If the rows are generated, all of them are written into the script.
/// Throws `SqlError` if the value does not fit the column.
std::vector<TextEdit> scriptEditsFor(const Report& report, const TableEdit& edit);

/// Just after the statement's semicolon and line break, if it has them.
int afterStatement(const std::string& script, SourceRange statement);

/// Cells that were pasted from a spreadsheet, as SQL for the top of a script.
std::string declarationOf(const ImportedTable& pasted, Dialect dialect);

}  // namespace joinlens
