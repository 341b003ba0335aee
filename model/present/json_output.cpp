#include "model/base/text.h"
#include "model/findings/explanation.h"
#include "model/present/engine_output.h"
#include "model/present/json_grid.h"
#include "model/present/output.h"
#include "model/query/describe.h"
#include "model/query/stages.h"
#include "model/query/walk.h"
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

void writeCounts(JsonWriter& json, const JoinCounts& counts)
{
    const auto object = json.key("counts").object();
    json.key("left_rows").number(counts.left.rows);
    json.key("right_rows").number(counts.right.rows);
    json.key("matched_pairs").number(counts.matchedPairs);
    json.key("left_only").number(counts.left.unmatched);
    json.key("right_only").number(counts.right.unmatched);
    json.key("output_rows").number(counts.outputRows);
    json.key("max_fan_out").number(counts.left.mostPartners);
}

class ReportWriter {
public:
    ReportWriter(JsonWriter& json, const Report& report, const OutputOptions& options)
        : m_json(json), m_report(report), m_options(options), m_placeOf(options.placesIn(*report.script->text))
    {
    }

    void write()
    {
        const auto whole = m_json.object();
        m_json.key("format").number(1);
        m_json.key("dialect").text(m_report.script->dialect->name);
        m_json.objects("diagnostics", m_report.diagnostics(),
                       [this](const Diagnostic& diagnostic) { write(diagnostic); });
        writeModels(m_json, m_report);
        if (m_report.evaluated)
            m_json.objects("sources", m_report.sources, [this](const SourceReport& source) { write(source); });
        m_json.objects("queries", m_report.queries, [this](const QueryReport& query) { write(query); });
        if (m_options.replay)
            writeEngineOutputs(m_json, m_report);
    }

private:
    void place(SourceRange range)
    {
        const Place start = m_placeOf(range.begin);
        m_json.key("line").number(start.line);
        m_json.key("column").number(start.column);
    }

    void write(const Diagnostic& diagnostic)
    {
        m_json.key("code").text(diagnostic.code);
        m_json.key("severity").text(severityName(diagnostic.severity));
        m_json.key("message").text(diagnostic.message);
        place(diagnostic.range);
        m_json.objects("fixes", diagnostic.fixes, [this](const Fix& fix) {
            m_json.key("title").text(fix.title);
            m_json.key("effect").text(fix.effect);
            m_json.key("sql").text(applyEdits(*m_report.script->text, fix.edits));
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
        std::vector<JoinId> ownJoins;
        std::vector<JoinId> viewJoins;
        for (const JoinId id : joinsInTextOrder(query)) {
            if (report.statement->range.encloses(query[id].keywords))
                ownJoins.push_back(id);
            else
                viewJoins.push_back(id);
        }
        if (report.summary)
            m_json.key("engine").text(m_report.server ? m_report.server->address.engine->name : "sqlite");
        m_json.objects("joins", ownJoins, [&](JoinId id) { writeJoin(report, id); });
        if (!viewJoins.empty())
            m_json.objects("view_joins", viewJoins, [&](JoinId id) { writeJoin(report, id); });
        if (report.summary)
            m_json.objects("subquery_joins", report.summary->subqueries,
                           [&](const auto& tested) { writeSubqueryJoin(query, tested.first, tested.second); });
        if (const SharedGrid result = report.result().grid) {
            writeGrid(m_json, *result, m_options.rowLimit);
            m_json.key("row_count").number(result->size());
            m_json.key("generated_rows").boolean(report.generatedRows);
        }
        if (report.result() || !report.allTotals().empty()) {
            const auto writeOne = [&](const Total& total) { writeTotal(query, total); };
            m_json.objects("totals", report.totals(), writeOne);
            m_json.objects("count_totals", report.summary->countTotals, writeOne);
        }
        writeEngineAnswers(m_json, report, m_options.rowLimit, [this](SourceRange range) { place(range); });
    }

    void writeJoin(const QueryReport& report, JoinId id)
    {
        const BoundQuery& query = report.query();
        place(query[id].keywords);
        m_json.key("written").text(joinTypeName(query[id]));
        const JoinKind effective = report.verdicts[id].effective;
        m_json.key("effective").text(effective == query[id].kind ? joinTypeName(query[id]) : joinKindName(effective));
        m_json.key("condition").text(describe(query, query[id].terms));
        m_json.key("anti_join").boolean(report.verdicts[id].antiJoinTest.has_value());
        m_json.objects("reasons", explainReduction(query, id, report.verdicts[id]),
                       [this](const ExplanationLine& line) {
                           m_json.key("message").text(line.sql.empty() ? line.text : line.sql + " " + line.text + ".");
                           place(line.range);
                       });
        if (const JoinSummary* ran = report.ran(id)) {
            writeRunJoin(*ran);
        } else if (m_report.evaluated) {
            m_json.key("counts").value({});
            m_json.key("key_table").value({});
        }
    }

    void writeSubqueryJoin(const BoundQuery& query, StageId stage, const SubquerySummary& tested)
    {
        const Join& join = (*tested.asJoin.query)[tested.asJoin.join];
        const bool anti = stagesOf(query, stage.block)[stage.index].kind == StageKind::AntiJoin;
        place(join.keywords);
        m_json.key("written").text(anti ? "anti" : "semi");
        m_json.key("effective").text(anti ? "anti" : "semi");
        m_json.key("condition").text(describe(*tested.asJoin.query, join.terms));
        m_json.key("anti_join").boolean(anti);
        m_json.key("reasons").texts({});
        writeRunJoin(tested.summary);
    }

    void writeRunJoin(const JoinSummary& join)
    {
        writeCounts(m_json, join.counts);
        if (const SharedGrid keys = join.keyTable.grid) {
            const auto table = m_json.key("key_table").object();
            writeGrid(m_json, *keys, m_options.rowLimit);
            m_json.key("sample").boolean(keys->isSample());
        } else {
            m_json.key("key_table").value({});
        }
        m_json.key("cardinality").text(observedCardinality(join.counts));
        const auto writeMiss = [this](const MissGroup& group) {
            m_json.key("cause").text(causeName(group.cause));
            m_json.key("rows").number(group.rows);
        };
        m_json.objects("left_misses", join.leftKeys.misses, writeMiss);
        m_json.objects("right_misses", join.rightKeys.misses, writeMiss);
    }

    void writeTotal(const BoundQuery& query, const Total& total)
    {
        m_json.key("expression").text(describe(query, total.aggregate));
        m_json.key("table").text(describe(query, total.table));
        m_json.key("start").value(total.start.view());
        m_json.key("end").value(total.end.view());
        m_json.key("padded").value(total.padded.view());
        m_json.objects("steps", total.steps, [&](const TotalStep& step) {
            place(rangeOf(query, step.passage.to));
            m_json.key("step").text(passageName(query, step.passage));
            m_json.key("dropped").value(step.dropped.view());
            m_json.key("repeated").value(step.repeated.view());
            m_json.key("filtered").value(step.filtered.view());
        });
    }

    JsonWriter& m_json;
    const Report& m_report;
    const OutputOptions& m_options;
    PlaceFinder m_placeOf;
};

}  // namespace

std::string jsonOf(const Report& report, const OutputOptions& options)
{
    JsonWriter json;
    ReportWriter(json, report, options).write();
    return std::move(json).finish();
}

std::string jsonOf(const std::vector<Suggestion>& suggestions)
{
    JsonWriter json;
    {
        const auto whole = json.object();
        json.key("format").number(1);
        json.objects("suggestions", suggestions, [&json](const Suggestion& suggestion) {
            json.key("on").text(suggestion.condition);
            json.key("reason").text(suggestion.reason);
            if (suggestion.counts)
                writeCounts(json, *suggestion.counts);
            else
                json.key("counts").value({});
        });
    }
    return std::move(json).finish();
}

}  // namespace joinlens
