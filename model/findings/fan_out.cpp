#include "model/base/text.h"
#include "model/findings/edits.h"
#include "model/findings/findings.h"
#include "model/query/describe.h"
#include "model/query/walk.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

std::optional<int> columnNamed(const Relation& relation, const std::string& name)
{
    const auto found = std::ranges::find_if(
        relation.columns, [&name](const RelationColumn& column) { return equalsIgnoringCase(column.name, name); });
    return found == relation.columns.end() ? std::nullopt
                                           : std::optional(static_cast<int>(found - relation.columns.begin()));
}

// The join uses part of a declared key, and the other side has columns named like the rest.
std::optional<Fix> completeTheKey(const FindingInput& input, JoinId id, Side repeating, RelationId relation)
{
    const BoundQuery& query = input.query;
    const Join& join = query[id];
    const std::vector<JoinKey>& keys = input.ran(id)->keys;
    if (!join.on || !query[relation].isTable() || keys.empty())
        return std::nullopt;
    const RelationId other = relationsIn(query, keys[0].on(otherSide(repeating))).front();
    for (const std::vector<int>& declared : input.catalog[query[relation].table].keys()) {
        std::vector<std::string> terms;
        std::size_t used = 0;
        for (const int column : declared) {
            const auto joinsOnIt = [&](const JoinKey& key) {
                return query[key.on(repeating)].as<ColumnRef>()
                       && *query[key.on(repeating)].as<ColumnRef>() == ColumnRef{relation, column};
            };
            if (std::ranges::any_of(keys, joinsOnIt))
                ++used;
            else if (const std::optional<int> partner = columnNamed(query[other], query[relation].columns[column].name))
                terms.push_back(describe(query, ColumnRef{relation, column}) + " = "
                                + describe(query, ColumnRef{other, *partner}));
        }
        if (used > 0 && !terms.empty() && used + terms.size() == declared.size())
            return Fix{"Add " + joined(terms, " AND "), edits::addTerm(query, *join.on, joined(terms, " AND ")),
                       "Changes the result: the join uses the whole key, so it repeats no row."};
    }
    return std::nullopt;
}

// Replaces the repeating table by one row for each combination of the columns that are read outside SUM, MIN and MAX.
// That is safe only if no other aggregate counts or averages its rows.
std::optional<Fix> aggregateFirst(const FindingInput& input, RelationId id)
{
    const BoundQuery& query = input.query;
    const Relation& relation = query[id];
    const Block& block = query[relation.owner];
    std::map<int, std::string> aggregated;
    std::vector<int> grouped;
    bool safe = !relation.name.empty() && block.stars.empty() && block.windows.empty();
    for (const ExprId root : allExpressions(query, relation.owner)) {
        walk(query, root, [&](ExprId part) {
            const Expr& expr = query[part];
            const auto* call = expr.as<Call>();
            safe = safe && !expr.as<Opaque>();
            if (call && call->isAggregate() && !call->clauses->distinct
                && (call->argumentCount == 0 || contains(relationsIn(query, part), id))) {
                const auto* column = expr.operands.size() == 1 ? query[expr.operands[0]].as<ColumnRef>() : nullptr;
                const std::string name = asciiUpper(call->function->name);
                safe = safe && column && (name == "SUM" || name == "MIN" || name == "MAX")
                       && aggregated.emplace(column->column, name).first->second == name;
                return false;
            }
            for (const ColumnRef column :
                 expr.as<ColumnRef>() || expr.as<Subquery>() ? columnsIn(query, part) : std::vector<ColumnRef>()) {
                if (column.relation == id)
                    appendOnce(grouped, column.column);
            }
            return true;
        });
    }
    if (!safe || grouped.empty()
        || std::ranges::any_of(grouped, [&aggregated](int column) { return aggregated.contains(column); }))
        return std::nullopt;
    std::sort(grouped.begin(), grouped.end());
    const auto nameOf = [&](int column) { return spellName(relation.columns[column].name, query.dialect); };
    std::vector<std::string> keys;
    std::ranges::transform(grouped, std::back_inserter(keys), nameOf);
    std::vector<std::string> items = keys;
    for (const auto& [column, function] : aggregated)
        items.push_back(fmt::format("{}({}) AS {}", function, nameOf(column), nameOf(column)));
    const std::string table = spellQualifiedName(relation.database, relation.name, query.dialect);
    const std::string select = aggregated.empty() ? fmt::format("SELECT DISTINCT {} FROM {}", joined(keys, ", "), table)
                                                  : fmt::format("SELECT {} FROM {} GROUP BY {}", joined(items, ", "),
                                                                table, joined(keys, ", "));
    return Fix{fmt::format(fmt::runtime(aggregated.empty() ? "Remove repeats from {} first" : "Aggregate {} first"),
                           relation.name),
               {{relation.range, fmt::format("({}) {}", select, spellName(relation.alias, query.dialect))}},
               fmt::format("Changes the result: {} has one row for each {} before it is joined.", relation.name,
                           listed(keys))};
}

// The repeats may come from a table further up, which an earlier join has multiplied the others by.
std::optional<Fix> aggregateEarlierTable(const FindingInput& input, Source repeating)
{
    for (const JoinId id : joinsUnder(input.query, repeating)) {
        for (const Side side : {Side::Right, Side::Left}) {
            const Source source = input.query[id].input(side);
            const auto* relation = std::get_if<RelationId>(&source);
            if (!relation || !input.ran(id) || input.ran(id)->side(otherSide(side)).mostPartners < 2)
                continue;
            if (std::optional<Fix> fix = aggregateFirst(input, *relation))
                return fix;
        }
    }
    return std::nullopt;
}

Diagnostic findingFor(const FindingInput& input, JoinId id, Side repeated,
                      const std::vector<const Inflation*>& inflations)
{
    const BoundQuery& query = input.query;
    const Join& join = query[id];
    const JoinRun& run = *input.ran(id);
    const JoinSide& own = run.side(repeated);
    RowNumbers repeatedRows = allRows(own.partners.size());
    std::erase_if(repeatedRows, [&own](RowNumber row) { return own.partners[row] < 2; });

    std::string message =
        fmt::format("One row of {} matches up to {} of {}, so the join repeats {}.",
                    describe(query, join.input(repeated)), counted(own.mostPartners, "row"),
                    describe(query, join.input(otherSide(repeated))), exampleRows(query, *own.rows, repeatedRows));
    for (const Inflation* inflation : inflations)
        message +=
            fmt::format(" {} is {}; counting each row once, it is {}.", describe(query, inflation->aggregate, 60),
                        amountText(inflation->withRepeats), amountText(inflation->withoutRepeats));
    Diagnostic finding{"fan-out-inflates-total", Severity::Warning, message, join.keywords};
    const Source repeating = join.input(otherSide(repeated));
    if (const auto* relation = std::get_if<RelationId>(&repeating)) {
        std::optional<Fix> fix = completeTheKey(input, id, otherSide(repeated), *relation);
        if (fix)
            finding.message += fmt::format(" The join uses only part of the key of {}.", query[*relation].name);
        if (fix || (fix = aggregateFirst(input, *relation)))
            finding.fixes.push_back(std::move(*fix));
    } else if (std::optional<Fix> fix = aggregateEarlierTable(input, repeating)) {
        finding.fixes.push_back(std::move(*fix));
    }
    return finding;
}

}  // namespace

void findFanOuts(const FindingInput& input, Diagnostics& found)
{
    std::map<std::pair<JoinId, Side>, std::vector<const Inflation*>> byCause;
    for (const Inflation& inflation : input.evidence->inflations) {
        for (const auto& cause : inflation.causes)
            byCause[cause].push_back(&inflation);
    }
    for (const auto& [cause, inflations] : byCause)
        found.push_back(findingFor(input, cause.first, cause.second, inflations));
}

}  // namespace joinlens
