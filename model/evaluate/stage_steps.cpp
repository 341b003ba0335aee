#include "model/evaluate/stage_steps.h"

#include "model/data/key_groups.h"
#include "model/evaluate/sql_printer.h"

namespace joinlens {

namespace {

RowNumbers sortedRows(Evaluator& evaluator, const SharedRowSet& rows, const std::vector<SortKey>& keys,
                      const RowNumbers* groups = nullptr)
{
    std::vector<ExprId> expressions;
    expressions.reserve(keys.size());
    for (const SortKey& key : keys)
        expressions.push_back(key.expr);
    const Columns values = evaluator.sortKeys(rows, expressions);
    RowNumbers order = allRows(rows->size());
    std::size_t comparisons = 0;
    std::stable_sort(order.begin(), order.end(), [&](RowNumber a, RowNumber b) {
        evaluator.progress().tick(++comparisons);
        if (groups && (*groups)[a] != (*groups)[b])
            return (*groups)[a] < (*groups)[b];
        for (std::size_t i = 0; i < keys.size(); ++i) {
            const ValueView x = values[i][a];
            const ValueView y = values[i][b];
            if (x.isNull() != y.isNull())
                return x.isNull() == keys[i].nullsFirst;
            if (const int comparison = compareValues(x, y); comparison != 0)
                return (comparison < 0) != keys[i].descending;
        }
        return false;
    });
    return order;
}

ColumnView groupNumbers(const KeyGroups& groups)
{
    Column numbers;
    numbers.reserve(groups.groupedRows().size());
    for (const RowNumber row : groups.groupedRows())
        numbers.append(ValueView::ofInteger(groups.groupOf()[row]));
    return viewOf(std::move(numbers));
}

// SQLite gets the rows group by group, so it computes the aggregates without sorting.
void group(Evaluator& evaluator, const Block& block, StageRun& run)
{
    if (block.groupingSets)
        throw cannotRun("ROLLUP, CUBE and GROUPING SETS are analysed, but cannot be run.", block.groupByRange);
    if (block.timeWindow)
        throw cannotRun("Plain SQL has no time windows, so this query can only be replayed.", block.timeWindow->range);
    const BoundQuery& query = evaluator.query();
    const bool hasKeys = !block.groupBy.empty();
    const KeyGroups groups(evaluator.sortKeys(run.input, block.groupBy), run.input->size(), evaluator.progress());
    const std::optional<ColumnView> numbers = hasKeys ? std::optional(groupNumbers(groups)) : std::nullopt;

    std::vector<ExprId> calls;
    std::vector<ExprId> ordered;
    for (const ExprId id : block.aggregates)
        (query[id].as<Call>()->clauses->orderBy.empty() ? calls : ordered).push_back(id);
    Columns values = evaluator.aggregates(hasKeys ? RowSet::picked(run.input, share(groups.groupedRows())) : run.input,
                                          numbers, calls);
    for (const ExprId id : ordered) {
        RowNumbers order = sortedRows(evaluator, run.input, query[id].as<Call>()->clauses->orderBy, &groups.groupOf());
        append(values, evaluator.aggregates(RowSet::picked(run.input, share(std::move(order))), numbers, {id}));
        calls.push_back(id);
    }
    run.kept = share(hasKeys || groups.size() > 0 ? groups.firstRows() : RowNumbers{noRow});
    run.mergedInto = share(groups.groupOf());
    run.output = RowSet::extended(RowSet::picked(run.input, run.kept), query, calls, values);
}

RowNumbers limited(Evaluator& evaluator, const Block& block, std::size_t size)
{
    const auto amount = [&](const std::optional<ExprId>& id, std::size_t otherwise) {
        if (!id)
            return otherwise;
        const ColumnView value = evaluator.values(RowSet::unit(), *id, Coercion::Number);
        if (value[0].isNull())
            return otherwise;
        if (!value[0].isNumber() || value[0].number() < 0)
            throw cannotRun("LIMIT and OFFSET need a number that is not negative.", evaluator.query()[*id].range);
        return static_cast<std::size_t>(std::min(value[0].number(), static_cast<double>(size)));
    };
    const std::size_t skipped = amount(block.offset, 0);
    RowNumbers rows = allRows(std::min(size, skipped + amount(block.limit, size)));
    rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(skipped));
    return rows;
}

SharedTable concatenated(const Block& block, const std::vector<SharedTable>& tables, const Progress& progress)
{
    std::vector<Column> columns(block.columns.size());
    std::size_t size = 0;
    for (const SharedTable& table : tables) {
        if (table->columns.size() != columns.size())
            throw cannotRun("The parts of this set operation have different numbers of columns.", block.setKeywords);
        for (std::size_t i = 0; i < columns.size(); ++i) {
            const Type type = block.columns[i].type;
            for (std::size_t row = 0; row < table->size; ++row) {
                progress.tick(row + 1);
                const ValueView value = table->columns[i][row];
                const auto converted = value.isText() && type != Type::Text ? convertTo(type, value) : std::nullopt;
                columns[i].append(converted ? converted->view() : value);
            }
        }
        size += table->size;
    }
    return tableOf(viewsOf(std::move(columns)), size);
}

// How many copies of a row the result has, given how many each branch has.
std::size_t copiesKept(const Block& block, const std::vector<std::size_t>& copies)
{
    std::size_t kept = block.all ? copies[0] : std::min<std::size_t>(copies[0], 1);
    for (std::size_t i = 1; i < copies.size(); ++i)
        kept = block.setOp == SetOp::Intersect ? std::min(kept, copies[i]) : kept - std::min(kept, copies[i]);
    return kept;
}

}  // namespace

StageRun runStage(Evaluator& evaluator, const Block& block, const Stage& stage, const SharedRowSet& rows)
{
    StageRun run{stage, rows, {}, {}, {}};
    if (stage.kind == StageKind::Group) {
        group(evaluator, block, run);
        return run;
    }
    if (stage.isFilter()) {
        const std::vector<char> passed = evaluator.passes(rows, stage.terms);
        RowNumbers kept = allRows(passed.size());
        std::erase_if(kept, [&passed](RowNumber row) { return passed[row] == 0; });
        run.kept = share(std::move(kept));
    } else if (stage.kind == StageKind::Sort) {
        run.kept = share(sortedRows(evaluator, rows, block.orderBy));
    } else if (stage.kind == StageKind::Limit) {
        run.kept = share(limited(evaluator, block, rows->size()));
    } else {
        const KeyGroups groups(evaluator.sortKeys(rows, stage.terms), rows->size(), evaluator.progress());
        run.kept = share(groups.firstRows());
        run.mergedInto = stage.merges() ? share(groups.groupOf()) : nullptr;
    }
    run.output = RowSet::picked(rows, run.kept);
    return run;
}

void runSetOperation(Evaluator& evaluator, const Block& block, const std::vector<SharedTable>& branches, BlockRun& run)
{
    std::vector<std::size_t> ends;
    for (const SharedTable& branch : branches)
        ends.push_back((ends.empty() ? 0 : ends.back()) + branch->size);
    evaluator.checkRowCount(ends.back(), "set operation", block.setKeywords);
    const SharedTable all = concatenated(block, branches, evaluator.progress());
    if (block.setOp == SetOp::Union && block.all) {
        run.result = all;
        run.mergedInto = share(allRows(all->size));
        return;
    }
    const KeyGroups groups(all->columns, all->size, evaluator.progress());
    RowNumbers kept;
    RowNumbers mergedInto(all->size, noRow);
    for (RowNumber group = 0; group < static_cast<RowNumber>(groups.size()); ++group) {
        const std::span<const RowNumber> members = groups.members(group);
        std::size_t count = 1;
        if (block.setOp != SetOp::Union) {
            std::vector<std::size_t> copies(branches.size());
            for (const RowNumber row : members)
                ++copies[std::ranges::upper_bound(ends, static_cast<std::size_t>(row)) - ends.begin()];
            count = copiesKept(block, copies);
        }
        for (std::size_t i = 0; count > 0 && i < (block.all ? count : members.size()); ++i)
            mergedInto[members[i]] = static_cast<RowNumber>(kept.size() + (block.all ? i : 0));
        kept.insert(kept.end(), members.begin(), members.begin() + static_cast<std::ptrdiff_t>(count));
    }
    const std::size_t size = kept.size();
    run.result = tableOf(pick(all->columns, share(std::move(kept))), size);
    run.mergedInto = share(std::move(mergedInto));
}

}  // namespace joinlens
