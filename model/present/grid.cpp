#include "model/present/grid.h"

#include "model/base/text.h"
#include "model/findings/explanation.h"
#include "model/query/describe.h"

#include <QString>

#include <fmt/core.h>

namespace joinlens {

namespace {

using Part = RowChoice::Part;

class TableGrid final : public Grid {
public:
    TableGrid(SharedTable rows, std::optional<Step> step) : m_rows(std::move(rows)), m_step(step) {}

    template <typename Definitions>
    static SharedGrid of(const Definitions& columns, SharedTable rows, std::optional<Step> step = {})
    {
        auto grid = std::make_shared<TableGrid>(std::move(rows), step);
        for (std::size_t i = 0; i < std::min(columns.size(), grid->m_rows->columns.size()); ++i) {
            if constexpr (requires { columns[i].pseudo; }) {
                if (columns[i].pseudo && columns[i].name != "ROWTIME")
                    continue;
            }
            grid->m_columns.push_back({columns[i].name, columns[i].type});
            grid->m_shown.push_back(i);
        }
        return grid;
    }

    std::size_t size() const override { return m_rows->size; }
    Cell cell(std::size_t row, std::size_t column) const override
    {
        const ColumnView& values = m_rows->columns[m_shown[column]];
        return {Value(values[row]), values.isPadded(row)};
    }
    std::optional<RowAt> place(std::size_t row) const override
    {
        return m_step ? std::optional(RowAt{*m_step, row}) : std::nullopt;
    }

private:
    SharedTable m_rows;
    std::vector<std::size_t> m_shown;
    std::optional<Step> m_step;
};

class ComputedGrid final : public Grid {
public:
    ComputedGrid(std::vector<GridColumn> columns, std::size_t size, std::shared_ptr<const void> owner,
                 std::function<Cell(std::size_t, std::size_t)> cell, std::function<RowTone(std::size_t)> tone)
        : m_size(size), m_owner(std::move(owner)), m_cell(std::move(cell)), m_tone(std::move(tone))
    {
        m_columns = std::move(columns);
    }

    std::size_t size() const override { return m_size; }
    Cell cell(std::size_t row, std::size_t column) const override { return m_cell(row, column); }
    RowTone tone(std::size_t row) const override { return m_tone ? m_tone(row) : RowTone::Plain; }

private:
    std::size_t m_size;
    std::shared_ptr<const void> m_owner;
    std::function<Cell(std::size_t, std::size_t)> m_cell;
    std::function<RowTone(std::size_t)> m_tone;
};

/// Rows in the middle of a query, with the columns of all their tables.
class StepGrid final : public Grid {
public:
    StepGrid(const QueryReport& report, Step step, SharedRows picked)
        : m_evidence(report.evidence), m_step(step), m_rows(rowSetAt(report.evidence->run, step)),
          m_picked(std::move(picked))
    {
        const BoundQuery& query = report.query();
        const auto* stage = std::get_if<StageId>(&step);
        const bool grouped =
            stage && query[stage->block].grouped
            && m_evidence->run.blocks[stage->block].stages[stage->index].stage.kind >= StageKind::Group;
        std::vector<ExprId> shown = grouped ? query[stage->block].groupBy : std::vector<ExprId>();
        append(shown, grouped ? query[stage->block].aggregates : std::vector<ExprId>());
        for (const ExprId id : shown) {
            if (const std::optional<ColumnView> values = m_rows->find(query, id))
                add({describe(query, id, 40), query[id].type}, [values](std::size_t row) {
                    return Cell{Value((*values)[row]), values->isPadded(row)};
                });
        }
        for (const RelationId relation : grouped ? std::vector<RelationId>() : m_rows->relations()) {
            for (int i = 0; i < std::ssize(query[relation].columns); ++i) {
                const ColumnRef column{relation, i};
                if ((query[column].pseudo && query[column].name != "ROWTIME") || !m_rows->isRead(column))
                    continue;
                add({m_rows->relations().size() > 1 ? describe(query, column) : query[column].name, query[column].type},
                    [this, column](std::size_t row) {
                        const std::optional<ValueView> value = m_rows->cell(column, row);
                        return Cell{Value(value.value_or(ValueView())), !value};
                    });
            }
        }
    }

    void add(GridColumn column, std::function<Cell(std::size_t)> read, bool first = false)
    {
        m_columns.insert(first ? m_columns.begin() : m_columns.end(), std::move(column));
        m_readers.insert(first ? m_readers.begin() : m_readers.end(), std::move(read));
    }

    std::size_t size() const override { return m_picked ? m_picked->size() : m_rows->size(); }
    Cell cell(std::size_t row, std::size_t column) const override { return m_readers[column](rowOf(row)); }
    std::optional<RowAt> place(std::size_t row) const override { return RowAt{m_step, rowOf(row)}; }

private:
    std::size_t rowOf(std::size_t row) const { return m_picked ? (*m_picked)[row] : row; }

    std::shared_ptr<const Evidence> m_evidence;
    Step m_step;
    SharedRowSet m_rows;
    SharedRows m_picked;
    std::vector<std::function<Cell(std::size_t)>> m_readers;
};

template <typename Test>
SharedRows rowsWhere(std::size_t count, const Test& test)
{
    RowNumbers rows = allRows(count);
    std::erase_if(rows, [&test](RowNumber row) { return !test(row); });
    return share(std::move(rows));
}

// For an unmatched row: why, and the key that it nearly matches.
void addMissColumns(StepGrid& grid, const JoinRun& run, Side side, const SideMisses& misses)
{
    if (misses.nearMisses() > 0) {
        const auto nearest = [&run, side, &misses](std::size_t row) {
            const auto group = std::ranges::find(misses.groups, misses.causeOf[row], &MissGroup::cause);
            if (!isNearMiss(group->cause))
                return Cell{Value::ofText("")};
            const RowNumber other =
                group
                    ->nearest[std::ranges::lower_bound(group->rows, static_cast<RowNumber>(row)) - group->rows.begin()];
            std::vector<std::string> parts;
            for (const ColumnView& key : run.side(otherSide(side)).keys)
                parts.push_back(plainText(key[other]));
            return Cell{Value::ofText(joined(parts, ", "))};
        };
        grid.add({"nearest key", TypeKind::Text}, nearest, true);
    }
    grid.add(
        {"why", TypeKind::Text, true},
        [&misses](std::size_t row) { return Cell{Value::ofText(causeName(misses.causeOf[row]))}; }, true);
}

TitledGrid rowsOfJoinSide(const QueryReport& report, JoinId id, const RowChoice& choice)
{
    const BoundQuery& query = report.query();
    const JoinRun& run = *report.ran(id);
    const JoinSide& side = run.side(choice.side);
    const Source input = query[id].input(choice.side);
    const SideMisses* misses =
        report.evidence->misses.contains(id) ? &report.evidence->misses.at(id).side(choice.side) : nullptr;
    const auto grid = std::make_shared<StepGrid>(
        report, stepOf(input), rowsWhere(side.partners.size(), [&](RowNumber row) {
            if (choice.holding && (*choice.holding)[row] == noRow)
                return false;
            if (choice.part == Part::NullKey)
                return std::ranges::any_of(side.keys, [row](const ColumnView& key) { return key[row].isNull(); });
            if (choice.part == Part::Repeated)
                return side.partners[row] > 1;
            return side.partners[row] == 0
                   && (choice.cause == MissCause::None || (misses && misses->causeOf[row] == choice.cause));
        }));
    std::string what = "with a NULL key";
    if (choice.part == Part::Repeated) {
        what = "with several partners";
        grid->add(
            {"partners", TypeKind::Integer, true},
            [&side](std::size_t row) { return Cell{Value::ofInteger(side.partners[row])}; }, true);
    } else if (choice.part == Part::Unmatched) {
        what = "with no partner";
        if (misses)
            addMissColumns(*grid, run, choice.side, *misses);
    }
    return {fmt::format("Rows of {} {} in {}", describe(query, input), what,
                        describe(query, query[id].input(otherSide(choice.side)))),
            grid};
}

}  // namespace

SharedGrid gridOf(const Table& table, SharedTable rows)
{
    return TableGrid::of(table.columns, std::move(rows));
}

SharedGrid gridOf(const NamedRows& rows)
{
    return TableGrid::of(rows.columns, rows.rows);
}

SharedGrid computedGrid(std::vector<GridColumn> columns, std::size_t size, std::shared_ptr<const void> owner,
                        std::function<Cell(std::size_t, std::size_t)> cell, std::function<RowTone(std::size_t)> tone)
{
    return std::make_shared<ComputedGrid>(std::move(columns), size, std::move(owner), std::move(cell), std::move(tone));
}

SharedGrid resultGrid(const QueryReport& query)
{
    return chosenRows(query, {query.query().root}).grid;
}

TitledGrid chosenRows(const QueryReport& report, const RowChoice& choice)
{
    const BoundQuery& query = report.query();
    const std::string name = stepName(query, choice.step);
    if (!report.rowCount(choice.step))
        return {name, nullptr};
    const QueryRun& run = report.evidence->run;
    if (const auto* block = std::get_if<BlockId>(&choice.step))
        return {name, TableGrid::of(query[*block].columns, run.blocks[*block].result, choice.step)};
    if (choice.part == Part::Output)
        return {(std::holds_alternative<RelationId>(choice.step) ? "Rows of " : "Rows after ") + name,
                std::make_shared<StepGrid>(report, choice.step, nullptr)};
    if (const auto* stage = std::get_if<StageId>(&choice.step)) {
        const std::vector<Flow> flows = flowsOf(query, run, stage->block);
        const auto flow = std::ranges::find(flows, choice.step, &Flow::to);
        if (flow == flows.end())
            return {name, nullptr};
        const RowNumbers copies = copiesThrough(run, *flow);
        const auto dropped = [&](RowNumber row) {
            return copies[row] == 0 && (!choice.holding || (*choice.holding)[row] != noRow);
        };
        return {"Rows dropped by " + name,
                std::make_shared<StepGrid>(report, flow->from, rowsWhere(copies.size(), dropped))};
    }
    const JoinId id = std::get<JoinId>(choice.step);
    if (choice.part != Part::Matched)
        return rowsOfJoinSide(report, id, choice);
    const JoinRun& join = *report.ran(id);
    const auto matched = [&join](RowNumber row) {
        return join.rowsFrom(Side::Left)[row] != noRow && join.rowsFrom(Side::Right)[row] != noRow;
    };
    return {"Matched pairs of " + name,
            std::make_shared<StepGrid>(report, choice.step, rowsWhere(join.output->size(), matched))};
}

RowChoice rowsOfTotalStep(const QueryReport& query, const TotalStep& step, bool repeated)
{
    const auto* join = std::get_if<JoinId>(&step.flow.to);
    if (!join)
        return {step.flow.to, Part::Dropped, Side::Left, MissCause::None, step.tableRows};
    const Side side = stepOf(query.query()[*join].left) == step.flow.from ? Side::Left : Side::Right;
    return {step.flow.to, repeated ? Part::Repeated : Part::Unmatched, side, MissCause::None, step.tableRows};
}

RowNumbers arrangedRows(const Grid& grid, std::optional<std::size_t> sortColumn, bool descending,
                        const std::string& filter, const Progress& progress)
{
    const QString wanted = QString::fromStdString(filter);
    RowNumbers rows = allRows(grid.size());
    std::erase_if(rows, [&](RowNumber row) {
        progress.tick(static_cast<std::size_t>(row) * 4);
        for (std::size_t column = 0; !wanted.isEmpty() && column < grid.columns().size(); ++column) {
            const std::string text = displayText(grid.cell(row, column).value.view(), grid.columns()[column].type);
            if (QString::fromStdString(text).contains(wanted, Qt::CaseInsensitive))
                return false;
        }
        return !wanted.isEmpty();
    });
    if (!sortColumn)
        return rows;
    Column keys;
    for (const RowNumber row : rows) {
        progress.tick(keys.size());
        keys.append(grid.cell(row, *sortColumn).value.view());
    }
    RowNumbers order = allRows(rows.size());
    std::size_t comparisons = 0;
    std::stable_sort(order.begin(), order.end(), [&](RowNumber a, RowNumber b) {
        progress.tick(++comparisons);
        if (keys[a].isNull() || keys[b].isNull())
            return !keys[a].isNull();
        return compareValues(keys[descending ? b : a], keys[descending ? a : b]) < 0;
    });
    return *compose(share(std::move(rows)), share(std::move(order)));
}

std::string stepName(const BoundQuery& query, Step step)
{
    if (const auto* relation = std::get_if<RelationId>(&step))
        return describe(query, Source(*relation));
    if (const auto* join = std::get_if<JoinId>(&step))
        return joinTitle(query[*join]) + " " + describe(query, query[*join].right);
    if (const auto* block = std::get_if<BlockId>(&step))
        return query[*block].kind == BlockKind::SetOperation ? setOpKeyword(query[*block].setOp, query[*block].all)
                                                             : (*block == query.root ? "Result" : "Subquery");
    const Stage stage = stagesOf(query, std::get<StageId>(step).block)[std::get<StageId>(step).index];
    if (stage.kind == StageKind::Limit || stage.kind == StageKind::Expand)
        return describe(query, stage.range, 60);
    if (stage.kind == StageKind::Group && stage.terms.empty())
        return "aggregation";
    return std::string(stageKeyword(stage.kind)) + (stage.isFilter() ? " " + describe(query, stage.terms, 60) : "");
}

std::string flowName(const BoundQuery& query, const Flow& flow)
{
    const auto* join = std::get_if<JoinId>(&flow.to);
    if (join && stepOf(query[*join].right) == flow.from)
        return joinTitle(query[*join]) + " with " + describe(query, query[*join].left);
    return stepName(query, flow.to);
}

SourceRange rangeOf(const BoundQuery& query, Step step)
{
    return std::visit(
        [&query](auto id) {
            if constexpr (std::is_same_v<decltype(id), StageId>)
                return stagesOf(query, id.block)[id.index].range;
            else
                return query[id].range;
        },
        step);
}

}  // namespace joinlens
