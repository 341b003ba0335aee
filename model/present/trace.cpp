#include "model/present/trace.h"

#include "model/base/text.h"
#include "model/query/describe.h"
#include "model/query/walk.h"

#include <fmt/core.h>

#include <set>

#include <utility>

namespace joinlens {

namespace {

std::string shownAs(ValueView value, const SqlType& type)
{
    return value.isText() ? shownValue(ValueView::ofText(outputText(value, type))) : displayText(value, type);
}

using Kind = TraceLine::Kind;
/// Sorted, each once.
using Marks = std::map<Step, RowNumbers>;

void addMarks(RowNumbers& marks, const RowNumbers& more)
{
    append(marks, more);
    std::sort(marks.begin(), marks.end());
    marks.erase(std::unique(marks.begin(), marks.end()), marks.end());
}

class Tracer {
public:
    Tracer(const QueryReport& report, const Progress& progress)
        : m_query(report.query()), m_evidence(*report.evidence), m_run(m_evidence.run),
          m_flows(allFlows(m_query, m_run)), m_engine(progress), m_evaluator(m_evidence.evaluator(m_engine, m_query))
    {
    }

    void backward(RowAt start)
    {
        Marks marks{{start.step, {static_cast<RowNumber>(start.row)}}};
        for (auto flow = m_flows.rbegin(); flow != m_flows.rend(); ++flow) {
            if (marks.contains(flow->to))
                addMarks(marks[flow->from], sourcesOf(*flow, marks[flow->to]));
        }
        m_lines.push_back({Kind::Heading, "Made from"});
        for (const auto& [step, rows] : marks) {
            const auto* relation = std::get_if<RelationId>(&step);
            if (relation && (m_query[*relation].isTable() || !marks.contains(m_query[*relation].block)))
                addSourceRows(*relation, rows);
        }
    }

    void forward(RowAt start, const std::string& heading)
    {
        m_lines.push_back({Kind::Heading, heading});
        Marks marks{{start.step, {static_cast<RowNumber>(start.row)}}};
        for (const Flow& flow : m_flows) {
            if (!marks.contains(flow.from) || marks[flow.from].empty())
                continue;
            const RowNumbers& rows = marks[flow.from];
            RowNumbers lost;
            const RowNumbers next = targetsOf(flow, rows, lost);
            describeStep(flow, rows, next, lost);
            addMarks(marks[flow.to], next);
        }
        const RowNumbers& results = marks[m_query.root];
        std::vector<std::string> numbers;
        for (std::size_t i = 0; i < std::min<std::size_t>(results.size(), 6); ++i)
            numbers.push_back(withThousands(results[i] + 1));
        if (results.empty())
            m_lines.push_back({Kind::Dropped, "It is in no row of the result."});
        else
            m_lines.push_back({Kind::Kept,
                               fmt::format("It is in {} of the result.", counted(results.size(), "row")),
                               {},
                               "row " + joined(numbers, ", ") + (results.size() > numbers.size() ? ", …" : "")});
    }

    std::vector<TraceLine> lines() && { return std::move(m_lines); }

private:
    RowNumbers sourcesOf(const Flow& flow, const RowNumbers& rows) const
    {
        RowNumbers sources;
        for (RowNumber row = 0; flow.targets && row < static_cast<RowNumber>(rowCountAt(m_run, flow.from).value_or(0));
             ++row) {
            m_engine.progress().tick(row);
            if (std::ranges::binary_search(rows, (*flow.targets)[flow.offset + row]))
                sources.push_back(row);
        }
        for (std::size_t i = 0; !flow.targets && i < rows.size(); ++i) {
            if (flow.sourceOf(rows[i]) != noRow)
                sources.push_back(flow.sourceOf(rows[i]));
        }
        return sources;
    }

    RowNumbers targetsOf(const Flow& flow, const RowNumbers& rows, RowNumbers& lost) const
    {
        RowNumbers targets;
        const RowNumbers copies = copiesThrough(m_run, flow);
        for (const RowNumber row : rows) {
            if (copies[row] == 0)
                lost.push_back(row);
            else if (flow.targets)
                targets.push_back((*flow.targets)[flow.offset + row]);
        }
        for (RowNumber row = 0; !flow.targets && row < static_cast<RowNumber>(rowCountAt(m_run, flow.to).value_or(0));
             ++row) {
            m_engine.progress().tick(row);
            if (std::ranges::binary_search(rows, flow.sourceOf(row)))
                targets.push_back(row);
        }
        addMarks(targets, {});
        return targets;
    }

    void addSourceRows(RelationId id, const RowNumbers& rows)
    {
        constexpr std::size_t mostShown = 5;
        const Relation& relation = m_query[id];
        const std::string name = describe(m_query, Source(id));
        if (rows.empty())
            m_lines.push_back({Kind::Dropped, name + ": no row, so it is padded with NULL.", relation.range});
        for (std::size_t i = 0; i < std::min(rows.size(), mostShown); ++i) {
            std::vector<std::string> values;
            for (int column = 0; column < std::ssize(relation.columns); ++column) {
                if (!relation.columns[column].pseudo)
                    values.push_back(relation.columns[column].name + " = "
                                     + shownAs(m_run.relations[id]->cell({id, column}, rows[i]).value_or(ValueView()),
                                               relation.columns[column].type));
            }
            m_lines.push_back({Kind::Fact, fmt::format("{}, row {}", name, withThousands(rows[i] + 1)), relation.range,
                               shortened(joined(values, ", "), 300)});
        }
        if (rows.size() > mostShown)
            m_lines.push_back({Kind::Fact,
                               fmt::format("and {} more of {}.", counted(rows.size() - mostShown, "row"), name),
                               relation.range});
    }

    std::string valuesIn(const std::vector<ExprId>& terms, const RowSet& rows, RowNumber row) const
    {
        std::vector<std::string> values;
        for (const ExprId term : terms) {
            walk(m_query, term, [&](ExprId id) {
                const Expr& expr = m_query[id];
                const auto* column = expr.as<ColumnRef>();
                const std::optional<ColumnView> computed = column ? std::nullopt : rows.find(m_query, id);
                if (computed)
                    appendOnce(values, describe(m_query, id, 40) + " = " + shownAs((*computed)[row], expr.type));
                else if (column && rows.has(column->relation))
                    appendOnce(values, describe(m_query, *column) + " = "
                                           + shownAs(rows.cell(*column, row).value_or(ValueView()), expr.type));
                return !computed && values.size() < 8;
            });
        }
        return joined(values, ", ");
    }

    void describeJoin(const Flow& flow, JoinId id, const RowNumbers& rows, const RowNumbers& next,
                      const RowNumbers& lost)
    {
        const Join& join = m_query[id];
        const Side side = stepOf(join.left) == flow.from ? Side::Left : Side::Right;
        const JoinSide& own = m_evidence.join(id)->side(side);
        const std::string title = flowName(m_query, flow);
        const auto unmatched = std::ranges::find_if(rows, [&own](RowNumber row) { return own.partners[row] == 0; });
        if (unmatched == rows.end()) {
            m_lines.push_back({Kind::Kept,
                               fmt::format("{}: it matches, and is now in {}.", title, counted(next.size(), "row")),
                               join.range, valuesIn(join.terms, *own.rows, rows[0])});
            return;
        }
        const MissCause cause = m_evidence.misses.contains(id) ? m_evidence.misses.at(id).side(side).causeOf[*unmatched]
                                                               : MissCause::Orphan;
        std::string values = valuesIn(join.terms, *own.rows, *unmatched);
        for (const MissGroup& group :
             isNearMiss(cause) ? m_evidence.misses.at(id).side(side).groups : std::vector<MissGroup>()) {
            if (group.cause == cause)
                values +=
                    "; nearest: "
                    + valuesIn(join.terms, *m_evidence.join(id)->side(otherSide(side)).rows,
                               group.nearest[std::ranges::lower_bound(group.rows, *unmatched) - group.rows.begin()]);
        }
        const std::string outcome =
            lost.empty()
                ? "it is kept, padded with NULL"
                : (next.empty() ? "it is dropped"
                                : fmt::format("{} of its {} are dropped", lost.size(), counted(rows.size(), "row")));
        m_lines.push_back({next.empty() ? Kind::Dropped : Kind::Kept,
                           fmt::format("{}: no partner ({}), so {}.", title, causeName(cause), outcome), join.range,
                           values});
    }

    void describeStep(const Flow& flow, const RowNumbers& rows, const RowNumbers& next, const RowNumbers& lost)
    {
        if (const auto* join = std::get_if<JoinId>(&flow.to)) {
            describeJoin(flow, *join, rows, next, lost);
            return;
        }
        const auto* id = std::get_if<StageId>(&flow.to);
        const StageRun* stage = id ? &m_run.blocks[id->block].stages[id->index] : nullptr;
        const std::string name = stepName(m_query, flow.to);
        const std::string dropped =
            next.empty() ? "drops it" : fmt::format("drops {} of its {}", lost.size(), counted(rows.size(), "row"));
        const Kind kind = next.empty() ? Kind::Dropped : Kind::Kept;
        if (stage && stage->stage.isFilter() && !lost.empty()) {
            const SharedRowSet one = RowSet::picked(stage->input, share({lost[0]}));
            for (const ExprId term : stage->stage.terms) {
                const ColumnView value = m_evaluator.values(one, term, Coercion::None);
                if (value[0].number() != 0)
                    continue;
                m_lines.push_back({kind,
                                   fmt::format("{} is {}, which {}.", describe(m_query, term, 60),
                                               value[0].isNull() ? "UNKNOWN" : "FALSE", dropped),
                                   m_query[term].range, valuesIn({term}, *one, 0)});
                return;
            }
        }
        if (!lost.empty())
            m_lines.push_back({kind, fmt::format("{} {}.", name, dropped), rangeOf(m_query, flow.to)});
        else if (stage && stage->stage.isFilter())
            m_lines.push_back(
                {kind, name + " keeps it.", stage->stage.range, valuesIn(stage->stage.terms, *stage->input, rows[0])});
        else if (stage && stage->stage.merges())
            m_lines.push_back(
                {kind, fmt::format("{} merges it into {}.", name, counted(next.size(), "row")), stage->stage.range});
    }

    const BoundQuery& m_query;
    const Evidence& m_evidence;
    const QueryRun& m_run;
    std::vector<Flow> m_flows;
    SqliteHost m_engine;
    Evaluator m_evaluator;
    std::vector<TraceLine> m_lines;
};

}  // namespace

std::vector<TraceLine> traceRow(const QueryReport& query, RowAt row, const Progress& progress)
{
    Tracer tracer(query, progress);
    tracer.backward(row);
    if (row.step != Step(query.query().root))
        tracer.forward(row, "Where it goes");
    return std::move(tracer).lines();
}

std::vector<TraceLine> traceTableRow(const QueryReport& report, TableId table, std::size_t row,
                                     const Progress& progress)
{
    const BoundQuery& query = report.query();
    Tracer tracer(report, progress);
    bool traced = false;
    for (const RelationId id : query.relations.ids()) {
        if (!query[id].isTable() || query[id].table != table || report.rowCount(id).value_or(0) <= row)
            continue;
        if (!std::exchange(traced, true))
            tracer.backward({id, row});
        tracer.forward({id, row}, "Where it goes, as " + query[id].alias);
    }
    return traced ? std::move(tracer).lines()
                  : std::vector<TraceLine>{{Kind::Fact, "This query does not join or select this row."}};
}

}  // namespace joinlens
