#include "model/base/text.h"
#include "model/findings/explanation.h"
#include "model/findings/findings.h"
#include "model/kylin/workload.h"
#include "model/present/key_table.h"
#include "model/present/output.h"
#include "model/present/tree.h"
#include "model/query/describe.h"
#include "model/query/walk.h"

#include <fmt/core.h>

namespace joinlens {

std::string tableText(const Grid& grid, std::size_t limit)
{
    constexpr std::size_t widestCell = 60;
    const std::size_t shown = std::min(grid.size(), limit);
    std::vector<std::string> lines(shown + 2, " ");
    for (std::size_t column = 0; column < grid.columns().size(); ++column) {
        std::vector<std::string> cells{withHiddenShown(grid.columns()[column].name), ""};
        for (std::size_t row = 0; row < shown; ++row)
            cells.push_back(shortened(
                withHiddenShown(displayText(grid.cell(row, column).value.view(), grid.columns()[column].type)),
                widestCell));
        const std::size_t width =
            characterCount(std::ranges::max(cells, {}, [](const std::string& cell) { return characterCount(cell); }));
        cells[1].assign(width, '-');
        for (std::size_t i = 0; i < cells.size(); ++i)
            lines[i] += " " + cells[i] + std::string(width + 1 - characterCount(cells[i]), ' ');
    }
    std::string text;
    for (const std::string& line : lines)
        text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    return shown < grid.size()
               ? text + fmt::format("  … and {} more (see --limit)\n", counted(grid.size() - shown, "row"))
               : text;
}

namespace {

std::string nodeText(const TreeNode& node)
{
    std::string text = node.title + (node.alias.empty() ? "" : " " + node.alias);
    if (!node.sql.empty())
        text += (text.empty() ? "" : (std::holds_alternative<JoinId>(node.step) ? " ON " : ": ")) + node.sql;
    for (const Badge& badge : node.badges)
        text += " [" + badge.text + "]";
    std::vector<std::string> figures;
    for (const Figure& label :
         node.bar ? std::vector(node.bar->labels.begin(), node.bar->labels.end()) : std::vector<Figure>())
        figures.push_back(label.text);
    std::vector<std::vector<Figure>> lines = node.details;
    lines.push_back(node.outflow);
    for (const std::vector<Figure>& line : lines) {
        for (const Figure& figure : line)
            appendOnce(figures, figure.text);
    }
    return figures.empty() ? text : text + "  (" + joined(figures, ", ") + ")";
}

// From the first table down the spine. What joins it from the side is indented above its join.
void addTreeLines(const Tree& tree, int index, int depth, std::string& text)
{
    const TreeNode& node = tree.nodes[index];
    for (std::size_t i = 0; i < node.inputs.size(); ++i)
        addTreeLines(tree, node.inputs[i], depth + (i > 0 ? 1 : 0), text);
    text += std::string(2 + 4 * static_cast<std::size_t>(depth), ' ') + (node.kind == NodeKind::Result ? "=> " : "")
            + nodeText(node) + (node.body ? ":\n" : "\n");
    if (node.body)
        addTreeLines(tree, *node.body, depth + 1, text);
}

std::string totalsText(const QueryReport& query)
{
    std::string text;
    for (const Total& total : query.evidence->totals) {
        if (total.steps.empty())
            continue;
        text += fmt::format("\n{} starts at {} in {}\n", describe(query.query(), total.aggregate),
                            amountText(total.start), describe(query.query(), Source(total.table)));
        for (const TotalStep& step : total.steps)
            text += fmt::format("  {}: {} dropped, {} repeated\n", flowName(query.query(), step.flow),
                                amountText(step.dropped), amountText(step.repeated));
        if (total.padded.view().number() != 0)
            text += fmt::format("  padded rows add {}\n", amountText(total.padded));
        text += fmt::format("  and ends at {}\n", amountText(total.end));
    }
    return text;
}

std::string queryText(const Report& report, const QueryReport& query, const LineIndex& lines,
                      const OutputOptions& options)
{
    const std::size_t limit = options.rowLimit;
    const Tree tree = treeOf(query);
    std::string text = fmt::format("Query on line {}: {}\n", lines.placeOf(query.statement->range.begin).line,
                                   summaryOf(report, query));
    if (!tree.caption.empty())
        text += "(" + tree.caption + ")\n";
    addTreeLines(tree, static_cast<int>(tree.nodes.size()) - 1, 0, text);
    if (options.replay)
        return text + replayText(query, limit) + "\n";
    for (const JoinId id : joinsInTextOrder(query.query())) {
        const std::string name = fmt::format("{} (line {})", stepName(query.query(), id),
                                             lines.placeOf(query.query()[id].keywords.begin).line);
        if (!query.verdicts[id].reductions.empty())
            text += fmt::format("\nWhy {} acts as {}\n", name, joinKeyword(query.verdicts[id].effective));
        for (const ExplanationLine& line : explainReduction(query.query(), id, query.verdicts[id]))
            text += "  " + (line.sql.empty() ? "" : "  " + line.sql + " ") + line.text + "\n";
        if (const SharedGrid keys = keyTable(query, id))
            text += "\nKey table of " + name + "\n" + tableText(*keys, limit);
    }
    if (const SharedGrid result = resultGrid(query))
        text += totalsText(query) + (query.ksqldb ? "\nResult in plain SQL: " : "\nResult: ")
                + counted(result->size(), "row") + "\n" + tableText(*result, limit);
    return text + modelsText(report, query) + "\n";
}

}  // namespace

std::string_view severityName(Severity severity)
{
    if (severity == Severity::Info)
        return "info";
    return severity == Severity::Error ? "error" : "warning";
}

std::string summaryOf(const Report& report, const QueryReport& query)
{
    std::vector<std::string> parts{counted(query.query().joins.size(), "join")};
    std::map<JoinKind, std::size_t> reduced;
    for (const JoinVerdict& verdict : query.verdicts) {
        if (!verdict.reductions.empty())
            ++reduced[verdict.effective];
    }
    for (const auto& [kind, count] : reduced)
        parts.push_back(fmt::format("{} {} as {}", count, count == 1 ? "acts" : "act", joinKeyword(kind)));
    if (query.ksqldb && query.ksqldb->syntheticKey)
        parts.push_back("synthetic key " + query.ksqldb->syntheticName);
    const std::vector<Answer> answers = answersOf(report, query);
    const auto matching = static_cast<std::size_t>(
        std::ranges::count_if(answers, [&report](Answer answer) { return answersNow(answer, report.settings); }));
    if (!query.matches.empty() && report.models->size() == 1)
        parts.emplace_back(matching == 0 ? "the model does not match" : "the model matches");
    else if (!query.matches.empty())
        parts.push_back(
            fmt::format("{} of {} models {}", matching, report.models->size(), matching == 1 ? "matches" : "match"));
    return joined(parts, " · ");
}

std::string diagnosticsText(const Report& report, const std::string& scriptName)
{
    const LineIndex lines(*report.script->text);
    std::string text;
    for (const Diagnostic& diagnostic : report.diagnostics()) {
        const Place place = lines.placeOf(diagnostic.range.begin);
        text += fmt::format("{}:{}:{}: {}: {} [{}]\n", scriptName, place.line, place.column,
                            severityName(diagnostic.severity), diagnostic.message, diagnostic.code);
        for (const Fix& fix : diagnostic.fixes)
            text += fmt::format("  fix: {}.{}\n", fix.title, fix.effect.empty() ? "" : " " + fix.effect);
    }
    return text;
}

std::string textOf(const Report& report, const OutputOptions& options)
{
    const LineIndex lines(*report.script->text);
    std::string text = report.queries.empty() ? "The script has no query.\n" : "";
    for (const QueryReport& query : report.queries)
        text += queryText(report, query, lines, options);
    return text + workloadText(report) + diagnosticsText(report, options.scriptName);
}

std::string textOf(const Comparison& comparison)
{
    std::string text = std::string(verdictName(comparison.verdict)) + "\n";
    for (const std::string& reason : comparison.reasons)
        text += "  " + reason + "\n";
    if (const std::optional<Counterexample>& example = comparison.counterexample) {
        text +=
            "\n" + example->declarations + (example->inserts.empty() ? "-- All tables are empty.\n" : example->inserts);
        text += "\nFirst query\n" + tableText(*gridOf(example->results[0]), SIZE_MAX) + "\nSecond query\n"
                + tableText(*gridOf(example->results[1]), SIZE_MAX);
    }
    return text;
}

std::string delimitedText(const Grid& grid, const DelimitedOptions& options, const Progress& progress)
{
    std::vector<std::size_t> columns = options.columns;
    for (std::size_t i = 0; options.columns.empty() && i < grid.columns().size(); ++i)
        columns.push_back(i);
    const std::string special = {options.separator, '"', '\n', '\r'};
    std::string text;
    const auto addCell = [&](ValueView value, const SqlType& type, bool last) {
        std::string cell = value.isNull() ? "" : displayText(value, type);
        if (options.guardFormulas && value.isText() && cell.find_first_of("=+-@\t\r") == 0)
            cell.insert(0, "'");
        // Quotes keep an empty text apart from NULL.
        const bool quoted = cell.find_first_of(special) != std::string::npos
                            || (cell.empty() && (value.isText() || columns.size() == 1));
        text += quoted ? quotedWith(cell, '"') : cell;
        text += last ? '\n' : options.separator;
    };
    for (std::size_t i = 0; options.header && i < columns.size(); ++i)
        addCell(ValueView::ofText(grid.columns()[columns[i]].name), TypeKind::Text, i + 1 == columns.size());
    for (std::size_t i = 0; i < (options.rows ? options.rows->size() : grid.size()); ++i) {
        progress.tick(i * 4);
        for (std::size_t j = 0; j < columns.size(); ++j)
            addCell(grid.cell(options.rows ? (*options.rows)[i] : i, columns[j]).value.view(),
                    grid.columns()[columns[j]].type, j + 1 == columns.size());
    }
    return text;
}

}  // namespace joinlens
