#pragma once

#include "model/run/result_columns.h"

#include <array>
#include <optional>
#include <vector>

namespace joinlens {

enum class RowChange {
    Changed,
    Lost,
    LostCopy,  // The second result still has such a row.
    Gained,
    GainedCopy,
};

struct RowDifference {
    RowChange change{};
    std::array<Count, 2> rows{};  // Its place in each result that has it.
};

/// For each column of a result, whether each row has another value in the other. Empty where none has.
using ChangedCells = std::vector<std::vector<bool>>;

/// A row for each difference. A column among `changedColumns` is there twice: as it was before, and after.
SharedGrid differenceGrid(const std::array<SharedGrid, 2>& results, const ResultColumns& columns,
                          std::vector<RowDifference> differences, const SharedKey& changedColumns);
/// One of the results, with the tones that its rows have in that grid, and its changed cells marked.
SharedGrid markedResult(SharedGrid result, std::size_t side, const std::vector<RowDifference>& differences,
                        ChangedCells cells);
/// The same rows, known to be only some of all.
SharedGrid asSample(SharedGrid grid);

}  // namespace joinlens
