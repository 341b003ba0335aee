#include "model/ksqldb/replay_grids.h"

#include "model/base/json.h"
#include "model/query/walk.h"
#include "model/run/local_grid.h"

#include <QJsonValue>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cassert>

namespace joinlens::ksqldb {

namespace {

GridColumn remarkColumn(const char* name)
{
    return {.name = name, .type = TypeKind::Text, .remark = true};
}

Cell jsonCell(const QJsonValue& json)
{
    return {json.isNull() ? Value() : Value::ofText(jsonText(json))};
}

std::string madeOfText(const Output& output)
{
    std::string text =
        output.tombstone ? "tombstone, from " + ReplayWords::number(output.arrival) : ReplayWords::parts(output.parts);
    if (output.window)
        text += ", window " + timeText(output.window->start) + "–" + timeText(output.window->end);
    return text;
}

RowTone toneOf(const Output& output)
{
    if (output.tombstone || output.parts.size() < 2)
        return RowTone::Plain;
    if (output.parts[0] == absent)
        return RowTone::RightOnly;
    return contains(output.parts, absent) ? RowTone::LeftOnly : RowTone::Matched;
}

RowTone toneOf(const ComparedRow& row)
{
    if (row.inSql && row.inKsqldb)
        return RowTone::Plain;
    return row.inSql ? RowTone::LeftOnly : RowTone::RightOnly;
}

std::string_view whereFound(const ComparedRow& row)
{
    if (row.inSql && row.inKsqldb)
        return "both";
    return row.inSql ? "SQL only" : "ksqlDB only";
}

/// For each column of the result, the plan's sources that it is made from.
std::vector<std::vector<std::size_t>> sourcesOfColumns(const QueryPart& part)
{
    const BoundQuery& query = part.query();
    std::vector<std::vector<std::size_t>> all;
    for (const OutputColumn& column : query[query.root].columns) {
        std::vector<std::size_t>& sources = all.emplace_back();
        for (const RelationId relation : relationsIn(query, column.expr))
            sources.push_back(std::ranges::find(part.plan.sources, relation) - part.plan.sources.begin());
    }
    return all;
}

}  // namespace

ReplayWords wordsOf(const QueryPart& part)
{
    assert(part.replay);
    return {part.query(), part.script->catalog, part.plan, *part.replay};
}

SharedGrid eventGrid(const ScriptPart& part)
{
    if (!part.replay)
        return nullptr;
    const auto cell = [replay = part.replay](Count row, std::size_t column) {
        const Event& event = replay->events[row];
        switch (column) {
        case 0: return Cell{Value::ofInteger(event.timestamp)};
        case 1: return Cell{Value::ofText(event.topic)};
        case 2: return jsonCell(event.key);
        default: return jsonCell(event.value);
        }
    };
    return computedGrid({{"timestamp", TypeKind::Integer},
                         {"topic", TypeKind::Text},
                         {"key", TypeKind::Struct},
                         {"value", TypeKind::Struct}},
                        part.replay->events.size(), cell);
}

SharedGrid outputGrid(const QueryPart& part)
{
    if (!part.replay)
        return nullptr;
    const Table& result = part.replay->result;
    std::vector<GridColumn> columns;
    for (const TableColumn& column : result.columns)
        columns.push_back(
            {column.name + (contains(result.primaryKey, std::ssize(columns)) ? " (key)" : ""), column.type});
    append(columns, {{"timestamp", TypeKind::Integer}, remarkColumn("made of")});

    const auto cell = [replay = part.replay, sourcesOf = sourcesOfColumns(part)](Count row,
                                                                                 std::size_t column) -> Cell {
        const Output& output = replay->outputs[row];
        if (column == sourcesOf.size())
            return {Value::ofInteger(output.timestamp)};
        if (column > sourcesOf.size())
            return {Value::ofText(madeOfText(output))};
        const auto isAbsent = [&output](std::size_t source) { return output.parts.at(source) == absent; };
        const bool padded =
            output.row[column].isNull() && (output.tombstone || std::ranges::any_of(sourcesOf[column], isAbsent));
        return {output.row[column], padded};
    };
    return computedGrid(std::move(columns), part.replay->outputs.size(), cell,
                        [replay = part.replay](Count row) { return toneOf(replay->outputs[row]); });
}

SharedGrid besideGrid(const QueryPart& part)
{
    if (!part.beside)
        return nullptr;
    std::vector<GridColumn> columns;
    for (const RelationId source : part.plan.sources)
        columns.push_back({part.query()[source].alias, TypeKind::Text});
    append(columns, {remarkColumn("found in"), remarkColumn("difference"), remarkColumn("why")});

    const auto cell = [part](Count index, std::size_t column) -> Cell {
        const ComparedRow& row = (*part.beside)[index];
        if (column >= row.parts.size()) {
            const std::array remarks{whereFound(row), differenceName(row.difference), differenceCause(row.difference)};
            return {Value::ofText(remarks.at(column - row.parts.size()))};
        }
        const int arrival = row.parts[column];
        if (arrival == absent)
            return {.value = {}, .padded = true};
        const ReplayWords words = wordsOf(part);
        return {Value::ofText(ReplayWords::number(arrival) + " " + words.key(arrival) + ": " + words.value(arrival))};
    };
    return computedGrid(std::move(columns), part.beside->size(), cell,
                        [rows = part.beside](Count row) { return toneOf((*rows)[row]); });
}

std::string besideSummary(const QueryPart& part)
{
    if (!part.beside)
        return {};
    const auto onlyInSql = std::ranges::count(*part.beside, false, &ComparedRow::inKsqldb);
    const auto onlyInKsqldb = std::ranges::count(*part.beside, false, &ComparedRow::inSql);
    std::string text = counted(part.beside->size() - onlyInSql - onlyInKsqldb, "joined row") + " in both";
    if (onlyInSql > 0)
        text += fmt::format(" · {} only in SQL", onlyInSql);
    if (onlyInKsqldb > 0)
        text += fmt::format(" · {} only in ksqlDB", onlyInKsqldb);
    return text;
}

}  // namespace joinlens::ksqldb
