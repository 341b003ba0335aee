#pragma once

#include "model/run/result_columns.h"

namespace joinlens {

/// Compares two grids in their shared columns, by the first of the likely keys that holds in both. Its results are
/// those grids, with a tone for each row that differs. Throws `Interrupted`.
DataComparison compareRows(const std::array<SharedGrid, 2>& grids, const ResultColumns& columns,
                           const Progress& progress);

/// What tells a cell from others. It is the same for 1, 1.0 and 1.00, and for a CHAR and its text, but not for 1 and
/// '1'.
std::string spellingOfCell(ValueView value, const SqlType& type);

/// No value of the one is then a value of the other. A boolean counts as a number.
bool isNumberAgainstText(const SqlType& number, const SqlType& text);
/// Says so of a column with these two types, if the results differ.
void noteNumberAgainstText(DataComparison& comparison, const std::string& column, const SqlType& first,
                           const SqlType& second);

}  // namespace joinlens
