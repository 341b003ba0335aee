#include "model/ksqldb/replay_grids.h"

#include "model/base/text.h"
#include "model/query/walk.h"
#include "model/types/json_values.h"

namespace joinlens {

using ksqldb::ReplayWords;

ReplayWords wordsOf(const QueryReport& query)
{
    return {query.query(), query.script->catalog, query.ksqldb.value(), *query.replay};
}

SharedGrid eventGrid(const Report& report)
{
    if (!report.replay)
        return nullptr;
    const std::vector<ksqldb::Event>& events = report.replay->events;
    return computedGrid({{"timestamp", TypeKind::Integer},
                         {"topic", TypeKind::Text},
                         {"key", TypeKind::Struct},
                         {"value", TypeKind::Struct}},
                        events.size(), report.replay, [&events](std::size_t row, std::size_t column) {
                            const ksqldb::Event& event = events[row];
                            if (column < 2)
                                return Cell{column == 0 ? Value::ofInteger(event.timestamp)
                                                        : Value::ofText(event.topic)};
                            const QJsonValue& json = column == 2 ? event.key : event.value;
                            return Cell{json.isNull() ? Value() : Value::ofText(jsonText(json))};
                        });
}

SharedGrid outputGrid(const QueryReport& query)
{
    if (!query.replay)
        return nullptr;
    const ksqldb::QueryReplay& replay = *query.replay;
    std::vector<GridColumn> columns;
    for (const TableColumn& column : replay.result.columns)
        columns.push_back(
            {column.name + (contains(replay.result.primaryKey, std::ssize(columns)) ? " (key)" : ""), column.type});
    const std::size_t width = columns.size();
    append(columns, {{"timestamp", TypeKind::Integer}, {"made of", TypeKind::Text, true}});
    std::vector<std::vector<std::size_t>> sourcesOf(width);
    const std::vector<RelationId>& sources = query.ksqldb.value().sources;
    for (std::size_t i = 0; i < width; ++i) {
        for (const RelationId relation : relationsIn(query.query(), query.query()[query.query().root].columns[i].expr))
            sourcesOf[i].push_back(std::ranges::find(sources, relation) - sources.begin());
    }
    const auto cell = [&replay, width, sourcesOf](std::size_t row, std::size_t column) -> Cell {
        const ksqldb::Output& output = replay.outputs[row];
        const auto isAbsent = [&output](std::size_t source) { return output.parts.at(source) == ksqldb::absent; };
        if (column < width)
            return {output.row[column], output.row[column].isNull()
                                            && (output.tombstone || std::ranges::any_of(sourcesOf[column], isAbsent))};
        if (column == width)
            return {Value::ofInteger(output.timestamp)};
        const std::string window = output.window ? ", window " + ksqldb::timeText(output.window->start) + "–"
                                                       + ksqldb::timeText(output.window->end)
                                                 : "";
        return {Value::ofText((output.tombstone ? "tombstone, from " + ReplayWords::number(output.arrival)
                                                : ReplayWords::parts(output.parts))
                              + window)};
    };
    return computedGrid(std::move(columns), replay.outputs.size(), query.replay, cell, [&replay](std::size_t row) {
        const ksqldb::Output& output = replay.outputs[row];
        if (output.tombstone || output.parts.size() < 2)
            return RowTone::Plain;
        return output.parts[0] == ksqldb::absent
                   ? RowTone::RightOnly
                   : (contains(output.parts, ksqldb::absent) ? RowTone::LeftOnly : RowTone::Matched);
    });
}

SharedGrid besideGrid(const QueryReport& query)
{
    if (!query.beside || !query.ksqldb)
        return nullptr;
    const auto owner = std::make_shared<const QueryReport>(query);
    std::vector<GridColumn> columns;
    for (const RelationId source : query.ksqldb->sources)
        columns.push_back({query.query()[source].alias, TypeKind::Text});
    append(columns,
           {{"found in", TypeKind::Text, true}, {"difference", TypeKind::Text, true}, {"why", TypeKind::Text, true}});
    const std::vector<ksqldb::ComparedRow>& rows = *query.beside;
    const auto cell = [&rows, words = wordsOf(*owner)](std::size_t index, std::size_t column) {
        const ksqldb::ComparedRow& row = rows[index];
        if (column < row.parts.size()) {
            const int part = row.parts[column];
            return part == ksqldb::absent ? Cell{{}, true}
                                          : Cell{Value::ofText(ReplayWords::number(part) + " " + words.key(part) + ": "
                                                               + words.value(part))};
        }
        const std::array<std::string_view, 3> remarks{
            row.inSql == row.inKsqldb ? "both" : (row.inSql ? "SQL only" : "ksqlDB only"),
            differenceName(row.difference), differenceCause(row.difference)};
        return Cell{Value::ofText(remarks.at(column - row.parts.size()))};
    };
    return computedGrid(std::move(columns), rows.size(), owner, cell, [&rows](std::size_t row) {
        return rows[row].inSql == rows[row].inKsqldb ? RowTone::Plain
                                                     : (rows[row].inSql ? RowTone::LeftOnly : RowTone::RightOnly);
    });
}

std::string besideSummary(const QueryReport& query)
{
    if (!query.beside)
        return {};
    std::array<std::size_t, 3> counts{};
    for (const ksqldb::ComparedRow& row : *query.beside)
        ++counts.at(row.inSql == row.inKsqldb ? 0 : (row.inSql ? 1 : 2));
    std::string text = counted(counts[0], "joined row") + " in both";
    for (const std::size_t i : {1, 2}) {
        if (counts.at(i) > 0)
            text += " · " + std::to_string(counts.at(i)) + (i == 1 ? " only in SQL" : " only in ksqlDB");
    }
    return text;
}

}  // namespace joinlens
