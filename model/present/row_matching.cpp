#include "model/present/row_matching.h"

#include "model/base/text.h"
#include "model/query/describe.h"
#include "model/query/walk.h"
#include "model/sql/lexer.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

using Kind = RowMatching::Step::Kind;

// All of a small input. Of a large one, some rows that match, their partners, and some that do not.
std::array<RowNumbers, 2> rowsToShow(const JoinRun& run)
{
    constexpr std::size_t mostRows = 7;
    std::array<RowNumbers, 2> shown;
    const RowNumbers& left = run.rowsFrom(Side::Left);
    const RowNumbers& right = run.rowsFrom(Side::Right);
    for (std::size_t row = 0; row < left.size() && std::max(shown[0].size(), shown[1].size()) < mostRows - 2; ++row) {
        if (left[row] != noRow && right[row] != noRow) {
            appendOnce(shown[0], left[row]);
            appendOnce(shown[1], right[row]);
        }
    }
    for (const Side side : {Side::Left, Side::Right}) {
        RowNumbers& rows = shown.at(static_cast<std::size_t>(side));
        const RowNumbers& partners = run.side(side).partners;
        for (std::size_t row = 0; row < partners.size() && rows.size() < mostRows; ++row) {
            if (partners[row] == 0 || partners.size() <= mostRows)
                appendOnce(rows, static_cast<RowNumber>(row));
        }
        std::ranges::sort(rows);
    }
    return shown;
}

std::string cellText(const BoundQuery& query, const RowSet& rows, ColumnRef column, std::size_t row, bool asSql)
{
    const ValueView value = rows.cell(column, row).value_or(ValueView());
    return withHiddenShown(shortened(asSql && value.isText() ? quotedWith(outputText(value, query[column].type), '\'')
                                                             : displayText(value, query[column].type),
                                     20));
}

// The columns that the tests read, then one that tells people which row it is.
std::string labelOf(const BoundQuery& query, const RowSet& rows, std::size_t row, const std::vector<ExprId>& terms)
{
    std::vector<ColumnRef> columns;
    for (const ExprId term : terms) {
        for (const ColumnRef column : columnsIn(query, term)) {
            if (rows.has(column.relation) && columns.size() < 2)
                appendOnce(columns, column);
        }
    }
    const RelationId first = rows.relations().front();
    const std::vector<RelationColumn>& all = query[first].columns;
    std::optional<ColumnRef> telling;
    for (int i = static_cast<int>(all.size()); i-- > 0;) {
        if (!all[i].pseudo && rows.isRead({first, i}) && !contains(columns, ColumnRef{first, i})
            && (!telling || all[i].type == TypeKind::Text || query[*telling].type != TypeKind::Text))
            telling = {first, i};
    }
    if (telling)
        columns.push_back(*telling);
    std::ranges::sort(columns);
    std::vector<std::string> cells;
    for (const ColumnRef column : columns)
        cells.push_back(cellText(query, rows, column, row, false));
    return joined(cells, "  ");
}

std::string withValues(const BoundQuery& query, ExprId term, const RowSet& rows, std::size_t row)
{
    const Expr& expr = query[term];
    const auto valueOf = [&](ExprId id) {
        const auto* column = query[id].as<ColumnRef>();
        return column && rows.has(column->relation) ? std::optional(cellText(query, rows, *column, row, true))
                                                    : std::nullopt;
    };
    if (expr.implied && expr.is(Op::Equal))
        return valueOf(expr.operands[0]).value_or(describe(query, expr.operands[0])) + " = "
               + valueOf(expr.operands[1]).value_or(describe(query, expr.operands[1]));
    std::map<int, TextEdit> edits;
    walk(query, term, [&](ExprId id) {
        const SourceRange range = query[id].range;
        if (const std::optional<std::string> value = valueOf(id);
            value && !query[id].implied && expr.range.encloses(range))
            edits[range.begin] = {{range.begin - expr.range.begin, range.end - expr.range.begin}, *value};
        return true;
    });
    std::vector<TextEdit> list;
    for (const auto& entry : edits)
        list.push_back(entry.second);
    const std::string text = applyEdits(textIn(*query.script, expr.range), list);
    return oneLine(text, {0, static_cast<int>(text.size())}, query.dialect, 80);
}

std::vector<Tested> test(Evaluator& evaluator, const SharedRowSet& rows, const std::vector<ExprId>& terms,
                         bool hideValues)
{
    const Columns values = evaluator.values(rows, terms);
    std::vector<Tested> tests(rows->size());
    for (std::size_t row = 0; row < tests.size(); ++row) {
        std::vector<std::string> parts;
        for (std::size_t i = 0; i < terms.size(); ++i) {
            const Value truth = convertTo(TypeKind::Boolean, values[i][row]).value_or(Value());
            if (truth.view().integer == 0 && tests[row].truth != Truth::False)
                tests[row].truth = truth.isNull() ? Truth::Unknown : Truth::False;
            parts.push_back(hideValues ? describe(evaluator.query(), terms[i])
                                       : withValues(evaluator.query(), terms[i], *rows, row));
        }
        tests[row].working = parts.empty() ? "no condition" : shortened(joined(parts, " AND "), 90);
    }
    return tests;
}

void addSteps(RowMatching& matching)
{
    const auto add = [&matching](Kind kind, int left, int right, bool makesRow) {
        matching.steps.push_back({kind, left, right, makesRow ? static_cast<int>(matching.outputs.size()) : -1});
        if (makesRow)
            matching.outputs.push_back({left, right});
    };
    const auto& [left, right] = matching.inputs;
    matching.steps.push_back({Kind::Start});
    for (int l = 0; l < std::ssize(left.labels); ++l) {
        for (int r = 0; r < std::ssize(right.labels); ++r)
            add(Kind::Pair, l, r, matching.on[l][r].truth == Truth::True);
        if (left.lonely[l])
            add(Kind::LeftAlone, l, -1, left.kept);
    }
    for (int r = 0; r < std::ssize(right.labels); ++r) {
        if (right.lonely[r])
            add(Kind::RightAlone, -1, r, right.kept);
    }
}

// For each output that is shown, its row in the join's whole output.
RowNumbers outputRows(const JoinRun& run, const RowMatching& matching, const std::array<RowNumbers, 2>& shown)
{
    std::map<std::pair<RowNumber, RowNumber>, std::size_t> wanted;
    for (const RowMatching::Output& output : matching.outputs)
        wanted.emplace(std::pair(output.left < 0 ? noRow : shown[0][output.left],
                                 output.right < 0 ? noRow : shown[1][output.right]),
                       wanted.size());
    RowNumbers rows(matching.outputs.size());
    for (std::size_t row = 0; row < run.output->size() && !wanted.empty(); ++row) {
        if (const auto found = wanted.extract({run.rowsFrom(Side::Left)[row], run.rowsFrom(Side::Right)[row]}))
            rows[found.mapped()] = static_cast<RowNumber>(row);
    }
    return rows;
}

}  // namespace

std::optional<RowMatching> rowMatchingOf(SqliteHost& engine, const QueryReport& report, JoinId id, bool hideValues)
{
    const JoinRun* run = report.ran(id);
    if (!run)
        return std::nullopt;
    const BoundQuery& query = report.query();
    const Join& join = query[id];
    const std::optional<Filter>& where = query[join.owner].where;
    std::vector<ExprId> terms = join.terms;
    if (join.clauseTerm)
        terms.push_back(*join.clauseTerm);
    std::vector<ExprId> read = terms;
    append(read, where ? where->terms : std::vector<ExprId>());

    RowMatching matching;
    matching.generated = report.generatedRows;
    const std::array<RowNumbers, 2> shown = rowsToShow(*run);
    for (const Side side : {Side::Left, Side::Right}) {
        RowMatching::Input& input = matching.inputs.at(static_cast<std::size_t>(side));
        input = {describe(query, join.input(side)), {}, {}, run->side(side).rows->size(), preserves(join.kind, side)};
        for (const RowNumber row : shown.at(static_cast<std::size_t>(side))) {
            input.labels.push_back(hideValues ? "row " + std::to_string(row + 1)
                                              : labelOf(query, *run->side(side).rows, row, read));
            input.lonely.push_back(run->side(side).partners[row] == 0);
        }
    }
    Evaluator evaluator = report.evidence->evaluator(engine, query);
    for (const RowNumber left : shown[0]) {
        const SharedRowSet pairs = RowSet::pairs({run->left.rows, share(RowNumbers(shown[1].size(), left))},
                                                 {run->right.rows, share(shown[1])});
        std::vector<Tested>& tests = matching.on.emplace_back(test(evaluator, pairs, terms, hideValues));
        // A LATERAL subquery's rows belong to one left row each, whatever ON says.
        for (std::size_t r = 0; r < tests.size() && std::holds_alternative<RelationId>(join.right)
                                && query[std::get<RelationId>(join.right)].readsBlock()
                                && query[query[std::get<RelationId>(join.right)].block].repeats();
             ++r) {
            const auto first = std::ranges::find(run->rowsFrom(Side::Right), shown[1][r]);
            if (tests[r].truth == Truth::True
                && (first == run->rowsFrom(Side::Right).end()
                    || run->rowsFrom(Side::Left)[first - run->rowsFrom(Side::Right).begin()] != left))
                tests[r] = {Truth::False, "made for this left row"};
        }
    }
    addSteps(matching);

    const RowNumbers rows = outputRows(*run, matching, shown);
    const bool filtered = where && !where->terms.empty() && !join.parent;
    const std::vector<Tested> filters =
        filtered ? test(evaluator, RowSet::picked(run->output, share(rows)), where->terms, hideValues)
                 : std::vector<Tested>();
    const auto fates = report.evidence->fates.find(id);
    for (int i = 0; i < std::ssize(rows); ++i) {
        RowMatching::Output& output = matching.outputs[i];
        if (filtered)
            output.where = filters[i];
        else if (const auto step =
                     fates == report.evidence->fates.end() ? std::nullopt : fates->second.droppedBy(rows[i]))
            output.droppedBy = stepName(query, *step);
        if (filtered || !output.droppedBy.empty())
            matching.steps.push_back({Kind::Filter, output.left, output.right, i});
    }
    matching.steps.push_back({Kind::End});
    return matching;
}

std::string_view truthName(Truth truth)
{
    return std::array{"TRUE", "FALSE", "UNKNOWN"}.at(static_cast<std::size_t>(truth));
}

std::string narration(const RowMatching& matching, const RowMatching::Step& step)
{
    const auto said = [](const Tested& tested) {
        return fmt::format("{} is {}", tested.working, truthName(tested.truth));
    };
    if (step.kind == Kind::Start)
        return "ON is tested for each left row with each right row.";
    if (step.kind == Kind::Pair)
        return "ON: " + said(matching.on[step.left][step.right]) + (step.output >= 0 ? ", so they pair." : ".");
    if (step.kind == Kind::LeftAlone || step.kind == Kind::RightAlone)
        return step.output >= 0 ? "No partner: the row is kept, padded with NULL." : "No partner: the row is dropped.";
    if (step.kind == Kind::End) {
        const auto stays = [](const RowMatching::Output& output) {
            return output.droppedBy.empty() && (!output.where || output.where->truth == Truth::True);
        };
        const auto kept = static_cast<std::size_t>(std::ranges::count_if(matching.outputs, stays));
        const bool sampled = std::ranges::any_of(
            matching.inputs, [](const RowMatching::Input& input) { return input.labels.size() < input.total; });
        return fmt::format(
            "{} {}{}.", sampled ? "These rows make" : "The join makes", counted(matching.outputs.size(), "row"),
            kept == matching.outputs.size() ? "" : fmt::format("; {} {}", kept, kept == 1 ? "stays" : "stay"));
    }
    const RowMatching::Output& output = matching.outputs[step.output];
    if (!output.where)
        return "Later, " + output.droppedBy + " drops it.";
    return "WHERE: " + said(*output.where)
           + (output.where->truth == Truth::True ? ", so it stays." : ", so it is dropped.");
}

}  // namespace joinlens
