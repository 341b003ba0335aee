#include "model/backends/pushdown/result_grid.h"

#include "model/backends/pushdown/remote_grid.h"
#include "model/backends/pushdown/row_keys.h"
#include "model/backends/pushdown/stage_counts.h"
#include "model/query/walk.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens::pushdown {

namespace {

std::vector<GridColumn> gridColumnsOf(const BoundQuery& query, BlockId block)
{
    std::vector<GridColumn> columns;
    for (const OutputColumn& column : query[block].columns)
        columns.push_back({column.name});
    return hasKnownColumns(query, block) ? columns : std::vector<GridColumn>();
}

std::function<GridRow(const Row&)> shapeOfBlock(std::optional<BlockId> traced)
{
    return [traced](const Row& values) {
        GridRow row;
        for (const Value& value : values)
            row.cells.push_back({value});
        if (traced)
            row.ref = RowRef{Step(*traced), RowValues{values}};
        return row;
    };
}

// It makes the order of all rows definite, and changes none that the query asks for.
std::string tieBreak(const Inquiry& inquiry)
{
    const Block& root = inquiry.query[inquiry.query.root];
    const syntax::Query& written = inquiry.text.written();
    const auto isAll = [&](const syntax::OrderItem& key) {
        return equalsIgnoringCase(
            textIn(*inquiry.query.script, inquiry.evidence.script->syntax->expressions[key.expr].range), "ALL");
    };
    if (std::holds_alternative<syntax::Bracketed>(written.body) || !hasKnownColumns(inquiry.query, inquiry.query.root)
        || root.hasGroupingSets() || !root.distinctOn.empty() || !root.obstacles.empty()
        || root.kind == BlockKind::Values || std::ranges::any_of(written.orderBy, isAll))
        return {};
    std::vector<std::string> places;
    for (std::size_t i = 0; i < root.columns.size(); ++i) {
        if (isSortable(root.columns[i].type))
            places.push_back(std::to_string(i + 1));
    }
    return clauseOf(written.orderBy.empty() ? "ORDER BY" : ",", places);
}

bool hasSmallLimit(const BoundQuery& query)
{
    const Block& root = query[query.root];
    const auto* limit = root.limit && !root.withTies ? query[asWritten(query, *root.limit)].as<Literal>() : nullptr;
    return limit && limit->value.view().isNumber() && limit->value.view().number() <= 1000;
}

// A function that is not known here may be an aggregate, or give several rows.
std::optional<Count> sizeByCounts(const Inquiry& inquiry)
{
    const BoundQuery& query = inquiry.query;
    return canBeOpened(query, query.root) ? inquiry.evidence.rowsAt(afterWhere(query, query.root)) : std::nullopt;
}

}  // namespace

SharedGrid resultGrid(const Inquiry& inquiry)
{
    const BoundQuery& query = inquiry.query;
    const Block& root = query[query.root];
    const syntax::Query& written = inquiry.text.written();
    const std::string whole = inquiry.text.whole();
    Listed listed{.purpose = "Fetching the result",
                  .about = query.root,
                  .select = whole,
                  .ordered = whole + tieBreak(inquiry),
                  .columns = gridColumnsOf(query, query.root),
                  .shape = shapeOfBlock(query.root),
                  .size = sizeByCounts(inquiry),
                  .endsSoon = hasSmallLimit(query),
                  .range = root.range,
                  .isAsWritten = true};
    std::vector<std::string> names;
    while (names.size() < listed.columns.size())
        names.push_back(fmt::format("v{}", names.size()));
    if (!names.empty())
        listed.table = inquiry.spelling.renamed(whole, names);
    const bool isLimited = root.limited() || !written.limitRange.empty();
    if (isLimited && !listed.endsSoon)
        listed.select = listed.ordered =
            "SELECT * FROM " + (names.empty() ? rowsOfSelect(whole, {}).from : listed.table);
    return listedGrid(inquiry, std::move(listed));
}

SharedGrid gridAfterGrouping(const Inquiry& inquiry, const RowChoice& choice)
{
    using Part = RowChoice::Part;
    const BoundQuery& query = inquiry.query;
    const BlockId block = blockOf(query, choice.step);
    const std::optional<Stage> stage = stageAt(query, choice.step);
    const bool isDropped = choice.part == Part::Dropped;
    if (isDropped && stage.value().kind != StageKind::Having && stage.value().kind != StageKind::Qualify)
        return nullptr;
    const std::optional<std::string> select =
        stage ? selectUpTo(inquiry, std::get<StageId>(choice.step), isDropped) : inquiry.text.block(block);
    if (!select || !hasKnownColumns(query, block) || query[block].columns.empty())
        return nullptr;
    const Rows rows = rowsOfBlock(inquiry, block, *select);
    Listed listed{.purpose = "Fetching: " + titleOf(query, choice),
                  .about = choice.step,
                  .columns = gridColumnsOf(query, block),
                  .shape = shapeOfBlock(stage ? std::nullopt : std::optional(block)),
                  .size = choice.part == Part::Output ? inquiry.evidence.rowsAt(choice.step) : std::nullopt};
    return gridOfRows(inquiry, choice.part == Part::NullValue ? rows.where("c0 IS NULL") : rows, rows.columns,
                      std::move(listed));
}

}  // namespace joinlens::pushdown
