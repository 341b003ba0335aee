#include "model/present/trace.h"

#include "model/types/value_words.h"

#include <fmt/core.h>

#include <cassert>

namespace joinlens {

namespace {

using LineKind = TraceLine::Kind;

std::string shownAs(ValueView value, const SqlType& type)
{
    return value.isText() ? shownValue(ValueView::ofText(outputText(value, type))) : displayText(value, type);
}

class TraceWriter {
public:
    explicit TraceWriter(const BoundQuery& query) : m_query(query) {}

    void addOrigins(const std::vector<TraceOrigin>& origins)
    {
        m_lines.push_back({LineKind::Heading, "Made from"});
        for (const TraceOrigin& origin : origins)
            addOrigin(origin);
    }

    void addRepeats(const std::vector<TraceRepeat>& repeats)
    {
        if (!repeats.empty())
            m_lines.push_back({LineKind::Heading, "Why it is here more than once"});
        for (const TraceRepeat& repeat : repeats) {
            const Join& join = m_query[repeat.join];
            m_lines.push_back(
                {LineKind::Fact,
                 fmt::format(
                     "{} finds {} for {}{}:", passageName(m_query, {stepOf(join.input(repeat.side)), repeat.join}),
                     counted(repeat.partners, "partner"), repeat.label, repeat.partners > 2 ? ", among them" : ""),
                 join.range});
            for (const TraceOrigin& partner : repeat.firstPartners)
                addOrigin(partner);
        }
    }

    void addPath(const TracePath& path, const std::string& heading)
    {
        m_lines.push_back({LineKind::Heading, heading});
        for (const TraceMove& move : path.moves) {
            if (const auto* join = std::get_if<JoinId>(&move.passage.to))
                addJoin(move, m_query[*join]);
            else if (move.lost > 0)
                addLoss(move);
            else if (const auto* stage = std::get_if<StageId>(&move.passage.to))
                addStage(move, stagesOf(m_query, stage->block)[stage->index]);
        }
        addEnd(path);
    }

    std::vector<TraceLine> lines() && { return std::move(m_lines); }

private:
    static LineKind kindOf(const TraceMove& move) { return move.leaving == 0 ? LineKind::Dropped : LineKind::Kept; }

    std::string valuesText(const std::vector<Reading>& readings) const
    {
        std::vector<std::string> values;
        for (const Reading& reading : readings) {
            const Expr& expr = m_query[reading.of];
            const auto* column = expr.as<ColumnRef>();
            const std::string name = column ? describe(m_query, *column) : describe(m_query, reading.of, 40);
            appendOnce(values, name + " = " + shownAs(reading.value.view(), expr.type));
        }
        return joined(values, ", ");
    }

    void addOrigin(const TraceOrigin& origin)
    {
        const Relation& relation = m_query[origin.relation];
        const std::string name = describe(m_query, Source(origin.relation));
        if (origin.rows == 0)
            m_lines.push_back({LineKind::Dropped, name + ": no row, so it is padded with NULL.", relation.range});
        for (const TraceOrigin::Example& example : origin.examples) {
            std::vector<std::string> values;
            for (std::size_t i = 0; i < relation.columns.size(); ++i) {
                const RelationColumn& column = relation.columns[i];
                if (!column.pseudo)
                    values.push_back(column.name + " = " + shownAs(example.values[i].view(), column.type));
            }
            const std::string place = example.position ? ", row " + withThousands(*example.position + 1) : "";
            m_lines.push_back({LineKind::Fact, name + place, relation.range, shortened(joined(values, ", "), 300)});
        }
        if (const Count more = origin.rows - origin.examples.size(); more > 0)
            m_lines.push_back(
                {LineKind::Fact, fmt::format("and {} more of {}.", counted(more, "row"), name), relation.range});
    }

    void addJoin(const TraceMove& move, const Join& join)
    {
        const std::string title = passageName(m_query, move.passage);
        std::string values = valuesText(move.readings);
        if (!move.miss) {
            m_lines.push_back({LineKind::Kept,
                               fmt::format("{}: it matches, and is now in {}.", title, counted(move.leaving, "row")),
                               join.range, values});
            return;
        }
        if (isNearMiss(*move.miss))
            values += "; nearest: " + valuesText(move.nearest);
        std::string outcome = "it is kept, padded with NULL";
        if (move.leaving == 0)
            outcome = "it is dropped";
        else if (move.lost > 0)
            outcome = fmt::format("{} of its {} {} dropped", move.lost, counted(move.arriving, "row"),
                                  move.lost == 1 ? "is" : "are");
        m_lines.push_back({kindOf(move),
                           fmt::format("{}: no partner ({}), so {}.", title, causeName(*move.miss), outcome),
                           join.range, values});
    }

    void addLoss(const TraceMove& move)
    {
        const std::string drops = move.leaving == 0
                                      ? "drops it"
                                      : fmt::format("drops {} of its {}", move.lost, counted(move.arriving, "row"));
        if (const std::optional<ExprId> term = move.failedTerm) {
            m_lines.push_back(
                {kindOf(move),
                 fmt::format("{} is {}, which {}.", describe(m_query, *term, 60), truthName(move.failure), drops),
                 m_query[*term].range, valuesText(move.readings)});
        } else {
            m_lines.push_back({kindOf(move), fmt::format("{} {}.", stepName(m_query, move.passage.to), drops),
                               rangeOf(m_query, move.passage.to)});
        }
    }

    void addStage(const TraceMove& move, const Stage& stage)
    {
        const std::string name = stepName(m_query, move.passage.to);
        if (stage.isFilter())
            m_lines.push_back({kindOf(move), name + " keeps it.", stage.range, valuesText(move.readings)});
        else if (stage.merges())
            m_lines.push_back(
                {kindOf(move), fmt::format("{} merges it into {}.", name, counted(move.leaving, "row")), stage.range});
    }

    void addEnd(const TracePath& path)
    {
        if (path.lostSightAt) {
            m_lines.push_back({LineKind::Fact,
                               fmt::format("It is not followed through {}, where it cannot be told from other rows.",
                                           stepName(m_query, *path.lostSightAt)),
                               rangeOf(m_query, *path.lostSightAt)});
            return;
        }
        if (path.resultRows == 0) {
            m_lines.push_back({LineKind::Dropped, "It is in no row of the result."});
            return;
        }
        std::vector<std::string> numbers;
        for (const Count position : path.firstResults)
            numbers.push_back(withThousands(position + 1));
        if (path.resultRows > numbers.size())
            numbers.emplace_back("…");
        m_lines.push_back({.kind = LineKind::Kept,
                           .text = fmt::format("It is in {} of the result.", counted(path.resultRows, "row")),
                           .values = path.firstResults.empty() ? "" : "row " + joined(numbers, ", ")});
    }

    const BoundQuery& m_query;
    std::vector<TraceLine> m_lines;
};

}  // namespace

std::vector<TraceLine> traceRow(const QueryReport& query, const RowRef& row, const Progress& progress)
{
    assert(query.run);
    const std::optional<Trace> trace = query.run->trace(row, progress);
    if (!trace)
        return {{LineKind::Fact, "This query does not join or select this row."}};
    TraceWriter writer(query.query());
    writer.addRepeats(trace->repeats);
    writer.addOrigins(trace->origins);
    for (const TracePath& path : trace->paths) {
        std::string heading = "Where it goes";
        if (std::holds_alternative<TableId>(row.place))
            heading += ", as " + query.query()[std::get<RelationId>(path.start)].alias;
        writer.addPath(path, heading);
    }
    return std::move(writer).lines();
}

}  // namespace joinlens
