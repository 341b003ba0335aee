#include "model/present/changed_rows.h"

#include "model/run/local_grid.h"
#include "model/run/row_differences.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

namespace joinlens {

namespace {

std::string spellingAt(const Grid& grid, const GridRow& row, std::size_t column)
{
    return spellingOfCell(row.cells[column].value.view(), grid.columns()[column].type);
}

std::string identityOf(const Grid& grid, const GridRow& row, std::size_t columns)
{
    std::string text;
    for (std::size_t i = 0; i < columns; ++i) {
        const std::string cell = spellingAt(grid, row, i);
        text += std::to_string(cell.size()) + ':' + cell;
    }
    return text;
}

// A row is told by its columns up to the last that holds no number, or else by the first of several.
std::size_t keyWidthOf(const std::vector<GridColumn>& columns, Count rows)
{
    std::size_t width = columns.size();
    while (width > 0 && isNumeric(columns[width - 1].type))
        --width;
    return rows > 1 ? std::max<std::size_t>(width, 1) : width;
}

/// The changes come first, where they can be seen.
class ChangeGrid final : public LocalGrid {
public:
    ChangeGrid(SharedGrid before, SharedGrid after, const Progress& progress)
        : m_before(std::move(before)), m_after(std::move(after)),
          m_keyWidth(keyWidthOf(m_after->columns(), std::max(m_before->size(), m_after->size())))
    {
        const std::size_t width = m_after->columns().size();
        std::unordered_multimap<std::string, std::pair<Count, std::string>> unpaired;
        forEachRow(*m_before, {0, m_before->size()}, progress, [&](const GridRow& row) {
            unpaired.emplace(identityOf(*m_before, row, width),
                             std::pair(row.position, identityOf(*m_before, row, m_keyWidth)));
        });
        std::vector<Line> same;
        std::multimap<std::string, Count> gained;
        forEachRow(*m_after, {0, m_after->size()}, progress, [&](const GridRow& row) {
            if (const auto twin = unpaired.extract(identityOf(*m_after, row, width)))
                same.push_back({twin.mapped().first, row.position, "", RowTone::Plain});
            else
                gained.emplace(identityOf(*m_after, row, m_keyWidth), row.position);
        });
        std::multimap<std::string, Count> lost;
        for (const auto& [identity, row] : unpaired)
            lost.emplace(row.second, row.first);
        addChanges(lost, gained);
        append(m_lines, same);
        addColumns(progress);
    }

    Count size() const override { return m_lines.size(); }
    std::string caption() const
    {
        const auto count = [this](RowTone tone) {
            return static_cast<Count>(std::ranges::count(m_lines, tone, &Line::tone));
        };
        return fmt::format("{} · {}{} gained, {} lost", counted(m_after->size(), "row"),
                           count(changedTone) > 0 ? withThousands(count(changedTone)) + " changed, " : "",
                           withThousands(count(RowTone::Matched)), withThousands(count(RowTone::RightOnly)));
    }

private:
    static constexpr RowTone changedTone = RowTone::LeftOnly;

    struct Line {
        std::optional<Count> before;
        std::optional<Count> after;
        std::string_view change;
        RowTone tone{};
    };

    struct ColumnSource {
        std::size_t column = 0;
        bool isOld = false;
    };

    void addChanges(const std::multimap<std::string, Count>& lost, std::multimap<std::string, Count>& gained)
    {
        for (const auto& [key, row] : lost) {
            if (lost.count(key) == 1 && gained.count(key) == 1)
                m_lines.push_back({row, gained.extract(key).mapped(), "changed", changedTone});
            else
                m_lines.push_back({row, {}, "− lost", RowTone::RightOnly});
        }
        for (const auto& entry : gained)
            m_lines.push_back({{}, entry.second, "+ gained", RowTone::Matched});
        std::ranges::sort(m_lines, {}, [](const Line& line) {
            return std::tuple(line.tone != changedTone, !line.before, line.after, line.before);
        });
    }

    /// For each column, whether a changed row has another value in it.
    std::vector<bool> changedColumns(const Progress& progress) const
    {
        std::vector<bool> changed(m_after->columns().size());
        for (const Line& line : m_lines) {
            if (line.tone != changedTone)
                break;
            progress.check();
            const Page before = m_before->page({line.before.value(), 1}, progress);
            const Page after = m_after->page({line.after.value(), 1}, progress);
            for (std::size_t i = m_keyWidth; i < changed.size(); ++i) {
                if (spellingAt(*m_before, before.at(0), i) != spellingAt(*m_after, after.at(0), i))
                    changed[i] = true;
            }
        }
        return changed;
    }

    void addColumns(const Progress& progress)
    {
        const std::vector<bool> changed = changedColumns(progress);
        for (std::size_t i = 0; i < m_after->columns().size(); ++i) {
            const GridColumn& column = m_after->columns()[i];
            if (changed[i]) {
                m_columns.push_back({column.name + " before", m_before->columns()[i].type});
                m_sources.push_back({.column = i, .isOld = true});
            }
            m_columns.push_back(column);
            m_sources.push_back({.column = i});
        }
        m_columns.push_back({.name = "change", .type = TypeKind::Text, .remark = true});
    }

    Cell cell(Count row, std::size_t column) const override
    {
        const Line& line = m_lines[row];
        if (column == m_sources.size())
            return {Value::ofText(line.change)};
        const auto [source, isOld] = m_sources[column];
        const bool hasOldBeside = column > 0 && m_sources[column - 1].isOld;
        const bool fromBefore = isOld || (!line.after && !hasOldBeside);
        const std::optional<Count> position = fromBefore ? line.before : line.after;
        if (!position)
            return {.value = {}, .absent = true};
        return (fromBefore ? m_before : m_after)->page({*position, 1}, Progress()).at(0).cells[source];
    }

    RowTone tone(Count row) const override { return m_lines[row].tone; }

    SharedGrid m_before;
    SharedGrid m_after;
    std::size_t m_keyWidth;
    std::vector<Line> m_lines;
    std::vector<ColumnSource> m_sources;
};

}  // namespace

ChangedRows changedRows(const SharedGrid& before, const SharedGrid& after, const Progress& progress)
{
    if (before->columns().size() != after->columns().size())
        return {};
    const auto grid = std::make_shared<const ChangeGrid>(before, after, progress);
    return {listingOf(grid, progress), grid->caption()};
}

}  // namespace joinlens
