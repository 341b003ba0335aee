#pragma once

#include "model/compare/compare.h"
#include "model/session/report.h"

namespace joinlens {

struct GridColumn {
    std::string name;
    SqlType type = {};
    bool remark = false;  // It holds JoinLens's own words, not data.
};

struct Cell {
    Value value;
    bool padded = false;  // NULL because an outer join found no partner, as against a stored NULL.
};

enum class RowTone { Plain, Matched, LeftOnly, RightOnly };

struct RowAt {
    Step step;
    std::size_t row = 0;
};

/// A table of values that are worked out as they are asked for. Immutable, so any thread may read it.
class Grid {
public:
    virtual ~Grid() = default;

    const std::vector<GridColumn>& columns() const { return m_columns; }
    virtual std::size_t size() const = 0;
    virtual Cell cell(std::size_t row, std::size_t column) const = 0;
    virtual RowTone tone(std::size_t /*row*/) const { return RowTone::Plain; }
    /// Where in the query the row is, so that it can be traced.
    virtual std::optional<RowAt> place(std::size_t /*row*/) const { return std::nullopt; }

protected:
    std::vector<GridColumn> m_columns;
};

using SharedGrid = std::shared_ptr<const Grid>;

SharedGrid gridOf(const Table& table, SharedTable rows);
SharedGrid gridOf(const NamedRows& rows);
/// `owner` keeps alive what the functions read.
SharedGrid computedGrid(std::vector<GridColumn> columns, std::size_t size, std::shared_ptr<const void> owner,
                        std::function<Cell(std::size_t row, std::size_t column)> cell,
                        std::function<RowTone(std::size_t row)> tone = {});
/// Null if the query has no result.
SharedGrid resultGrid(const QueryReport& query);

/// Some of the rows at a step: what one count stands for.
struct RowChoice {
    enum class Part {
        Output,
        Dropped,    // Of a stage: what goes in and does not come out.
        Matched,    // The rest are of a join.
        Unmatched,  // These and the next are rows of `side`.
        Repeated,
        NullKey,
    };
    Step step;
    Part part = Part::Output;
    Side side = Side::Left;
    MissCause cause = MissCause::None;  // Narrows `Unmatched`.
    SharedRows holding = {};            // Leaves out the rows for which this has `noRow`.

    bool operator==(const RowChoice&) const = default;
};

struct TitledGrid {
    std::string title;
    SharedGrid grid;  // Null if the step was not run.
};

TitledGrid chosenRows(const QueryReport& report, const RowChoice& choice);
/// The rows that one bar of a total's waterfall stands for.
RowChoice rowsOfTotalStep(const QueryReport& query, const TotalStep& step, bool repeated);

/// The rows of the grid that contain the text, in the order of a column. Throws `Interrupted`.
RowNumbers arrangedRows(const Grid& grid, std::optional<std::size_t> sortColumn, bool descending,
                        const std::string& filter, const Progress& progress);

/// "LEFT JOIN orders", "WHERE o.total > 0"
std::string stepName(const BoundQuery& query, Step step);
/// The same, but a join is named by the side that the rows meet.
std::string flowName(const BoundQuery& query, const Flow& flow);
SourceRange rangeOf(const BoundQuery& query, Step step);

}  // namespace joinlens
