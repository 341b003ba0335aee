#include "model/base/text.h"
#include "model/findings/explanation.h"
#include "model/ksqldb/plan_words.h"
#include "model/ksqldb/replay_grids.h"
#include "model/present/key_table.h"
#include "model/present/output.h"
#include "model/query/describe.h"
#include "model/query/walk.h"
#include "model/session/ksqldb_stages.h"
#include "model/types/json_writer.h"

namespace joinlens {

namespace {

// Programs have always read one of these few names for a source's types.
std::string familyName(const SqlType& type)
{
    if (isStructured(type))
        return "STRUCT";
    if (type == TypeKind::Float || type == TypeKind::Money)
        return "DECIMAL";
    const bool spelledAsText = isString(type) || isJson(type) || type == TypeKind::Uuid || type == TypeKind::Array;
    return typeName(spelledAsText ? TypeKind::Text : type.kind);
}

void writeGrid(JsonWriter& json, const Grid& grid, std::size_t limit)
{
    std::vector<std::string> names;
    for (const GridColumn& column : grid.columns()) {
        if (!column.remark)
            names.push_back(column.name);
    }
    json.key("columns").texts(names);
    const auto rows = json.key("rows").array();
    for (std::size_t row = 0; row < std::min(grid.size(), limit); ++row) {
        const auto cells = json.array(true);
        for (std::size_t column = 0; column < names.size(); ++column)
            json.value(grid.cell(row, column).value.view(), grid.columns()[column].type);
    }
}

class ReportWriter {
public:
    ReportWriter(JsonWriter& json, const Report& report, const OutputOptions& options)
        : m_json(json), m_report(report), m_options(options), m_lines(*report.script->text)
    {
    }

    void write()
    {
        const auto whole = m_json.object();
        m_json.key("format").number(1);
        m_json.key("dialect").text(m_report.script->dialect->name);
        list("diagnostics", m_report.diagnostics(), [this](const Diagnostic& diagnostic) { write(diagnostic); });
        list("models", *m_report.models, [this](const kylin::Model& model) { write(model); });
        if (m_report.evaluated)
            list("sources", m_report.sources, [this](const SourceReport& source) { write(source); });
        list("queries", m_report.queries, [this](const QueryReport& query) { write(query); });
        if (m_options.replay) {
            const auto outputs = m_json.key("outputs").array();
            forEachOutput(m_report, false,
                          [this](const ksqldb::Event& event) { m_json.raw(ksqldb::eventJson(event)); });
        }
    }

private:
    /// An array of objects.
    template <typename Items, typename WriteFields>
    void list(std::string_view name, const Items& items, const WriteFields& writeFields)
    {
        const auto array = m_json.key(name).array();
        for (const auto& item : items) {
            const auto object = m_json.object();
            writeFields(item);
        }
    }

    void place(SourceRange range)
    {
        const Place start = m_lines.placeOf(range.begin);
        m_json.key("line").number(start.line);
        m_json.key("column").number(start.column);
    }

    void write(const Diagnostic& diagnostic)
    {
        m_json.key("code").text(diagnostic.code);
        m_json.key("severity").text(severityName(diagnostic.severity));
        m_json.key("message").text(diagnostic.message);
        place(diagnostic.range);
        list("fixes", diagnostic.fixes, [this](const Fix& fix) {
            m_json.key("title").text(fix.title);
            m_json.key("effect").text(fix.effect);
            m_json.key("sql").text(applyEdits(*m_report.script->text, fix.edits));
        });
    }

    void write(const kylin::Model& model)
    {
        m_json.key("name").text(model.name);
        m_json.key("fact_table").text(model.graph.tables[0].identity);
        list("joins", model.graph.joins, [&](const kylin::GraphJoin& join) {
            m_json.key("kind").text(joinKindName(join.kind));
            m_json.key("parent").text(model.graph.tables[join.parent].alias);
            m_json.key("child").text(model.graph.tables[join.child].alias);
        });
    }

    void write(const SourceReport& source)
    {
        const Table& table = m_report.script->catalog[source.table];
        m_json.key("name").text(table.name);
        m_json.key("origin").text(originText(m_report, source));
        m_json.key("row_count")
            .value(source.size ? ValueView::ofInteger(static_cast<std::int64_t>(*source.size)) : ValueView());
        std::vector<std::string> types;
        for (const TableColumn& column : table.columns)
            types.push_back(familyName(column.type));
        m_json.key("types").texts(types);
    }

    void write(const QueryReport& report)
    {
        const BoundQuery& query = report.query();
        place(report.statement->range);
        std::array<std::vector<JoinId>, 2> joins;
        for (const JoinId id : joinsInTextOrder(query))
            joins.at(report.statement->range.encloses(query[id].keywords) ? 0 : 1).push_back(id);
        list("joins", joins[0], [&](JoinId id) { writeJoin(report, id); });
        if (!joins[1].empty())
            list("view_joins", joins[1], [&](JoinId id) { writeJoin(report, id); });
        if (const SharedGrid result = resultGrid(report)) {
            writeGrid(m_json, *result, m_options.rowLimit);
            m_json.key("row_count").number(result->size());
            m_json.key("generated_rows").boolean(report.generatedRows);
            list("totals", report.evidence->totals, [&](const Total& total) { writeTotal(query, total); });
        }
        if (const std::optional<ksqldb::Plan>& plan = report.ksqldb) {
            const auto object = m_json.key("ksqldb").object();
            m_json.key("sink").value(plan->sink.empty() ? ValueView() : ValueView::ofText(plan->sink));
            m_json.key("key_columns").texts(plan->keyColumns);
            m_json.key("value_columns").texts(plan->valueColumns);
            m_json.key("synthetic_key").boolean(plan->syntheticKey);
            m_json.key("result").text(plan->resultIsStream ? "stream" : "table");
            list("steps", plan->steps, [&](const ksqldb::JoinStep& step) {
                place(query[step.join].keywords);
                m_json.key("kind").text(stepKind(step));
                m_json.key("key").text(recordKeyText(report, step));
                m_json.key("repartitions").texts(repartitionTexts(report, step));
            });
            if (report.beside)
                writeDifferences(*report.beside);
        }
        list("models", report.matches,
             [&](const kylin::Match& match) { write(match, report.contexts->contexts[match.context].graph); });
    }

    void writeDifferences(std::vector<ksqldb::ComparedRow> rows)
    {
        std::erase_if(rows, [](const ksqldb::ComparedRow& row) { return row.inSql && row.inKsqldb; });
        rows.resize(std::min(rows.size(), m_options.rowLimit));
        list("differences", rows, [this](const ksqldb::ComparedRow& row) {
            m_json.key("records").text(ksqldb::ReplayWords::parts(row.parts));
            m_json.key("only_in").text(row.inSql ? "sql" : "ksqldb");
            m_json.key("cause").text(ksqldb::differenceName(row.difference));
        });
    }

    void writeJoin(const QueryReport& report, JoinId id)
    {
        const BoundQuery& query = report.query();
        place(query[id].keywords);
        m_json.key("written").text(joinKindName(query[id].kind));
        m_json.key("effective").text(joinKindName(report.verdicts[id].effective));
        m_json.key("condition").text(describe(query, query[id].terms));
        m_json.key("anti_join").boolean(report.verdicts[id].antiJoinTest.has_value());
        list("reasons", explainReduction(query, id, report.verdicts[id]), [this](const ExplanationLine& line) {
            m_json.key("message").text(line.sql.empty() ? line.text : line.sql + " " + line.text + ".");
            place(line.range);
        });
        const JoinRun* run = report.ran(id);
        if (run) {
            writeCounts(*run);
            const auto table = m_json.key("key_table").object();
            writeGrid(m_json, *keyTable(report, id), m_options.rowLimit);
        } else if (m_report.evaluated) {
            m_json.key("counts").value({});
            m_json.key("key_table").value({});
        }
        if (!run || !report.evidence->misses.contains(id))
            return;
        m_json.key("cardinality").text(observedCardinality(*run));
        for (const Side side : {Side::Left, Side::Right}) {
            list(side == Side::Left ? "left_misses" : "right_misses", report.evidence->misses.at(id).side(side).groups,
                 [this](const MissGroup& group) {
                     m_json.key("cause").text(causeName(group.cause));
                     m_json.key("rows").number(group.rows.size());
                 });
        }
    }

    void writeCounts(const JoinRun& run)
    {
        const auto counts = m_json.key("counts").object();
        m_json.key("left_rows").number(run.left.rows->size());
        m_json.key("right_rows").number(run.right.rows->size());
        m_json.key("matched_pairs").number(run.matchedPairs);
        m_json.key("left_only").number(run.left.unmatched);
        m_json.key("right_only").number(run.right.unmatched);
        m_json.key("output_rows").number(run.output->size());
        m_json.key("max_fan_out").number(run.left.mostPartners);
    }

    void writeTotal(const BoundQuery& query, const Total& total)
    {
        m_json.key("expression").text(describe(query, total.aggregate));
        m_json.key("table").text(describe(query, Source(total.table)));
        m_json.key("start").value(total.start.view());
        m_json.key("end").value(total.end.view());
        m_json.key("padded").value(total.padded.view());
        list("steps", total.steps, [&](const TotalStep& step) {
            place(rangeOf(query, step.flow.to));
            m_json.key("step").text(flowName(query, step.flow));
            m_json.key("dropped").value(step.dropped.view());
            m_json.key("repeated").value(step.repeated.view());
        });
    }

    void write(const kylin::Match& match, const kylin::JoinGraph& context)
    {
        m_json.key("name").text((*m_report.models)[match.model].name);
        m_json.key("context").number(match.context);
        m_json.key("strict").boolean(match.strict);
        m_json.key("optimized").boolean(match.optimized);
        m_json.key("matches").boolean(match.matches);
        if (match.optimized) {
            const auto aliases = m_json.key("aliases").object();
            for (std::size_t i = 0; i < match.mapping.size(); ++i)
                m_json.key(context.tables[i].alias)
                    .text((*m_report.models)[match.model].graph.tables[match.mapping[i]].alias);
        }
        {
            const auto statuses = m_json.key("joins").array(true);
            for (const kylin::JoinOutcome& outcome : match.joins)
                m_json.text(kylin::statusName(outcome.status));
        }
        list("reasons", match.reasons,
             [this](const kylin::Reason& reason) { m_json.key("message").text(reason.message); });
        const kylin::Audit unaudited;
        const kylin::Audit& audit = match.audit ? *match.audit : unaudited;
        m_json.key("same_results")
            .text(std::array{"yes", "no", "unknown"}.at(static_cast<std::size_t>(audit.comparison.verdict)));
        if (const std::optional<Counterexample>& example = audit.comparison.counterexample)
            m_json.key("counterexample").text(example->inserts);
        if (match.audit) {
            m_json.key("evidence").texts(audit.comparison.reasons);
            m_json.key("assumptions").texts(audit.assumptions);
        }
        if (!match.advice.empty())
            m_json.key("advice").texts(match.advice);
        if (match.rewrite)
            m_json.key("rewrite").text(applyEdits(*m_report.script->text, match.rewrite->edits));
    }

    JsonWriter& m_json;
    const Report& m_report;
    const OutputOptions& m_options;
    LineIndex m_lines;
};

}  // namespace

std::string jsonOf(const Report& report, const OutputOptions& options)
{
    JsonWriter json;
    ReportWriter(json, report, options).write();
    return std::move(json).finish();
}

std::string jsonOf(const Comparison& comparison)
{
    JsonWriter json;
    {
        const auto whole = json.object();
        json.key("format").number(1);
        json.key("verdict").text(verdictName(comparison.verdict));
        {
            const auto reasons = json.key("reasons").array();
            for (const std::string& reason : comparison.reasons) {
                const auto object = json.object();
                json.key("message").text(reason);
            }
        }
        const std::optional<Counterexample>& example = comparison.counterexample;
        json.key("counterexample").value(example ? ValueView::ofText(example->inserts) : ValueView());
        if (example) {
            json.key("declarations").text(example->declarations);
            const auto results = json.key("results").array();
            for (const NamedRows& result : example->results) {
                const auto object = json.object();
                writeGrid(json, *gridOf(result), SIZE_MAX);
            }
        }
    }
    return std::move(json).finish();
}

}  // namespace joinlens
