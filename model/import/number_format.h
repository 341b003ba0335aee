#pragma once

#include "model/import/cell_grid.h"

#include <QString>

namespace joinlens {

struct SheetCell {
    std::string text;
    CellKind kind = CellKind::Text;
};

/// What a workbook's number format says about the meaning of a number.
class NumberFormat {
public:
    NumberFormat() = default;
    /// A built-in format has no code.
    NumberFormat(int id, const QString& code);

    SheetCell cellFor(const std::string& stored, bool daysFrom1904) const;

private:
    bool m_date = false;
    bool m_time = false;
    bool m_elapsed = false;
    std::size_t m_paddedTo = 0;  // "00000" shows 815 as 00815, and that is the key that the user sees.
};

}  // namespace joinlens
