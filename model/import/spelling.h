#pragma once

#include "model/import/import_options.h"
#include "model/import/written_column.h"

namespace joinlens {

/// How the numbers or dates of one column are written.
struct Spelling {
    char decimalMark = '.';
    DateOrder dateOrder = DateOrder::DayFirst;
    /// The column's own cells would fit the other way too, as this row shows, and no option says which.
    std::optional<std::size_t> doubtfulRow = {};
    bool ambiguous = false;  // Nor do the other columns.

    bool operator==(const Spelling&) const = default;
};

/// What a file's columns of numbers and dates show about the way in which it is written. Codes are not asked.
class FileHabits {
public:
    explicit FileHabits(const ImportOptions& options) : m_options(options) {}

    void learnFrom(const ColumnEvidence& column);

    Spelling ofNumbers(const Column& cells, const Spellings& own) const;
    Spelling ofDates(const Spellings& own) const;
    /// Whether `4,5` is more likely a list, because other columns have decimal points.
    bool contradicts(const ColumnEvidence& column) const;
    /// The options, with what was learnt filled in.
    ImportOptions detected() const;

private:
    struct Votes {
        bool first = false;
        bool second = false;

        bool agree() const { return first != second; }
    };

    const ImportOptions& m_options;
    Votes m_marks;
    Votes m_marksOfAmounts;
    Votes m_dateOrders;
    bool m_mayHavePoints = false;
};

/// The value of a cell that is not empty, if it fits the type.
std::optional<Value> valueOfCell(ValueView cell, const SqlType& type, const Spelling& spelling, bool fromSheet);

}  // namespace joinlens
