#include "model/present/comparison_output.h"

#include "model/base/text.h"
#include "model/present/comparison_words.h"
#include "model/present/json_grid.h"
#include "model/present/output.h"
#include "model/run/grid_text.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

Place placeInScript(const ScriptComparison& compared, std::size_t side, SourceRange range)
{
    return LineIndex(*compared.reports.at(side)->script->text).placeOf(range.begin);
}

// What is compared, and what the user's own rows show, come before the verdict's reasons.
std::vector<std::string> openingSentences(const ScriptComparison& compared)
{
    const Comparison& comparison = compared.comparison;
    std::vector<std::string> sentences{sentenceOnScope(compared)};
    std::erase(sentences, "");
    if (needsOwnWordsForNoData(comparison)) {
        sentences.push_back("They are not compared on your data. " + comparison.whyNotOnData);
    } else if (comparison.onData) {
        sentences.push_back(headlineOf(*comparison.onData).title + ".");
        append(sentences, sentencesOn(*comparison.onData));
    }
    return sentences;
}

class ComparisonWriter {
public:
    ComparisonWriter(JsonWriter& json, const ScriptComparison& compared, const ComparisonOutput& options)
        : m_json(json), m_compared(compared), m_options(options)
    {
    }

    void write()
    {
        const Comparison& comparison = m_compared.comparison;
        const auto whole = m_json.object();
        m_json.key("format").number(1);
        m_json.key("verdict").text(verdictName(comparison.verdict));
        std::vector<std::string> reasons = openingSentences(m_compared);
        append(reasons, comparison.reasons);
        m_json.objects("reasons", reasons, [this](const std::string& reason) { m_json.key("message").text(reason); });
        if (m_compared.hasErrors())
            writeErrors();
        if (comparison.proof)
            write(*comparison.proof);
        if (comparison.onData)
            write(*comparison.onData);
        const std::optional<Counterexample>& example = comparison.counterexample;
        m_json.key("counterexample").value(example ? ValueView::ofText(example->inserts) : ValueView());
        if (example) {
            m_json.key("declarations").text(example->declarations);
            m_json.objects("results", example->results,
                           [this](const NamedRows& result) { writeGrid(m_json, *gridOf(result), SIZE_MAX); });
        }
    }

private:
    void place(std::size_t side, std::optional<SourceRange> range)
    {
        if (!range) {
            m_json.key("line").value({});
            m_json.key("column").value({});
            return;
        }
        const Place start = placeInScript(m_compared, side, *range);
        m_json.key("line").number(start.line);
        m_json.key("column").number(start.column);
    }

    void count(std::string_view name, std::optional<Count> rows)
    {
        m_json.key(name).value(rows ? ValueView::ofInteger(static_cast<std::int64_t>(*rows)) : ValueView());
    }

    void writeErrors()
    {
        const auto list = m_json.key("errors").array();
        for (const std::size_t side : {0U, 1U}) {
            for (const Diagnostic& error : m_compared.errors.at(side)) {
                const auto fields = m_json.object();
                m_json.key("query").number(side + 1);
                m_json.key("path").text(m_options.scriptNames.at(side));
                m_json.key("code").text(error.code);
                m_json.key("severity").text(severityName(error.severity));
                m_json.key("message").text(error.message);
                place(side, error.range);
                m_json.objects("fixes", error.fixes, [&](const Fix& fix) {
                    m_json.key("title").text(fix.title);
                    m_json.key("effect").text(fix.effect);
                    m_json.key("sql").text(applyEdits(*m_compared.reports.at(side)->script->text, fix.edits));
                });
            }
        }
    }

    void write(const Proof& proof)
    {
        const auto fields = m_json.key("proof").object();
        m_json.objects("steps", proof.steps, [this](const RewriteStep& step) {
            m_json.key("rule").text(step.rule);
            m_json.key("query").number(step.query + 1);
            m_json.key("text").text(step.words);
            place(step.query, step.range.empty() ? std::nullopt : std::optional(step.range));
        });
        m_json.key("assumed").texts(proof.assumptions);
    }

    void write(const DataComparison& data)
    {
        const auto fields = m_json.key("on_data").object();
        count("first_rows", data.firstRows);
        count("second_rows", data.secondRows);
        count("only_first", data.onlyFirst);
        count("only_second", data.onlySecond);
        if (data.changed)
            m_json.key("key").texts(data.key);
        else
            m_json.key("key").value({});
        count("changed", data.changed);
        count("lost", data.lost);
        count("gained", data.gained);
        count("rounded", data.roundedRows);
        m_json.objects("changed_columns", data.changedColumns, [this](const ColumnChange& column) {
            m_json.key("name").text(column.name);
            count("rows", column.rows);
        });
        m_json.key("columns_only_first").texts(data.ownColumns[0]);
        m_json.key("columns_only_second").texts(data.ownColumns[1]);
        m_json.key("doubt").value(data.doubt.empty() ? ValueView() : ValueView::ofText(data.doubt));
        if (data.parting)
            write(*data.parting);
        else
            m_json.key("parting").value({});
        if (data.differences.size() > 0)
            writeDifferences(*data.differences.grid);
        else
            m_json.key("differences").value({});
    }

    void write(const Parting& parting)
    {
        const auto fields = m_json.key("parting").object();
        m_json.key("message").text(parting.words);
        for (const std::size_t side : {0U, 1U}) {
            m_json.key(side == 0 ? "first" : "second");
            const std::optional<Step> step = parting.steps.at(side);
            if (!step) {
                m_json.value({});
                continue;
            }
            const QueryReport& query = m_compared.query(side);
            const auto ofStep = m_json.object();
            m_json.key("step").text(stepName(query.query(), *step));
            place(side, rangeOf(query.query(), *step));
            count("rows", query.rowCount(*step));
        }
    }

    void writeDifferences(const Grid& grid)
    {
        const auto fields = m_json.key("differences").object();
        writeGrid(m_json, grid, m_options.rowLimit);
        std::vector<std::string> changes;
        forEachRow(grid, {0, m_options.rowLimit}, Progress(),
                   [&changes](const GridRow& row) { changes.emplace_back(row.cells[0].value.view().bytes); });
        m_json.key("changes").texts(changes);
        m_json.key("sample").boolean(grid.isSample() || changes.size() < grid.size());
    }

    JsonWriter& m_json;
    const ScriptComparison& m_compared;
    const ComparisonOutput& m_options;
};

std::string proofText(const ScriptComparison& compared, const Proof& proof)
{
    std::string text;
    const std::size_t digits = std::to_string(proof.steps.size()).size();
    for (std::size_t i = 0; i < proof.steps.size(); ++i) {
        const RewriteStep& step = proof.steps[i];
        const std::string line =
            step.range.empty() ? "" : fmt::format(", line {}", placeInScript(compared, step.query, step.range).line);
        text += fmt::format("  {:>{}}. {} query{}: {}\n", i + 1, digits, step.query == 0 ? "First" : "Second", line,
                            step.words);
    }
    return proof.assumptions.empty() ? text : text + "  " + assumptionsOf(proof) + "\n";
}

std::string errorsText(const ScriptComparison& compared, const ComparisonOutput& options)
{
    std::string text;
    for (const std::size_t side : {0U, 1U}) {
        const LineIndex lines(*compared.reports.at(side)->script->text);
        for (const Diagnostic& error : compared.errors.at(side))
            text += diagnosticLine(error, options.scriptNames.at(side), lines.placeOf(error.range.begin));
    }
    return text;
}

}  // namespace

std::string jsonOf(const ScriptComparison& compared, const ComparisonOutput& options)
{
    JsonWriter json;
    ComparisonWriter(json, compared, options).write();
    return std::move(json).finish();
}

std::string textOf(const ScriptComparison& compared, const ComparisonOutput& options)
{
    if (compared.hasErrors())
        return errorsText(compared, options);
    const Comparison& comparison = compared.comparison;
    const auto indented = [](const std::vector<std::string>& lines) {
        return lines.empty() ? "" : "  " + joined(lines, "\n  ") + "\n";
    };
    std::string text = std::string(verdictName(comparison.verdict)) + "\n" + indented(openingSentences(compared));
    if (comparison.onData && comparison.onData->differences.size() > 0) {
        const Grid& rows = *comparison.onData->differences.grid;
        text +=
            (rows.isSample() ? "\nSome of the rows that differ on your data\n" : "\nRows that differ on your data\n")
            + tableText(rows, options.rowLimit) + (comparison.reasons.empty() ? "" : "\n");
    }
    text += (comparison.proof ? proofText(compared, *comparison.proof) : "") + indented(comparison.reasons);
    if (const std::optional<Counterexample>& example = comparison.counterexample) {
        text +=
            "\n" + example->declarations + (example->inserts.empty() ? "-- All tables are empty.\n" : example->inserts);
        text += "\nFirst query\n" + tableText(*gridOf(example->results[0]), SIZE_MAX) + "\nSecond query\n"
                + tableText(*gridOf(example->results[1]), SIZE_MAX);
    }
    return text;
}

}  // namespace joinlens
