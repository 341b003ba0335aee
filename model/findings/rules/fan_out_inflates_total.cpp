#include "model/findings/edits.h"
#include "model/findings/finding.h"
#include "model/query/join_keys.h"
#include "model/query/walk.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace joinlens {

namespace {

struct Facts {
    JoinId join{};
    Side repeated{};
    Count mostPartners = 0;
    RowExamples rows;
    std::vector<Inflation> inflations;
    std::optional<RelationId> partlyKeyed = {};  // The join uses only part of this table's key.

    std::string operator()(const Wording& words) const
    {
        const BoundQuery& query = words.query();
        std::string message = fmt::format("One row of {} matches up to {} of {}, so the join repeats {}.",
                                          describe(query, query[join].input(repeated)), counted(mostPartners, "row"),
                                          describe(query, query[join].input(otherSide(repeated))), words.rows(rows));
        for (const Inflation& inflation : inflations) {
            const std::string aggregate = describe(query, inflation.aggregate, 60);
            if (words.showsValues())
                message += fmt::format(" {} is {}; counting each row once, it is {}.", aggregate,
                                       words.amount(inflation.withRepeats), words.amount(inflation.withoutRepeats));
            else
                message += fmt::format(" {} reads them more than once.", aggregate);
        }
        if (partlyKeyed)
            message += fmt::format(" The join uses only part of the key of {}.", query[*partlyKeyed].name);
        return message;
    }
};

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
    const std::vector<JoinKey> keys = classifyTerms(query, id).keys;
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
            if (!expr.as<ColumnRef>() && !expr.as<Subquery>())
                return true;
            for (const ColumnRef column : columnsIn(query, part)) {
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
        const std::optional<JoinCounts> counts = input.counts(id);
        for (const Side side : {Side::Right, Side::Left}) {
            const Source source = input.query[id].input(side);
            const auto* relation = std::get_if<RelationId>(&source);
            if (!relation || !counts || counts->side(otherSide(side)).mostPartners < 2)
                continue;
            if (std::optional<Fix> fix = aggregateFirst(input, *relation))
                return fix;
        }
    }
    return std::nullopt;
}

Finding findingFor(const FindingInput& input, JoinId id, Side repeated, const std::vector<Inflation>& inflations)
{
    const Join& join = input.query[id];
    const RowChoice repeatedRows{.step = id, .part = RowChoice::Part::Repeated, .side = repeated};
    Facts facts{.join = id,
                .repeated = repeated,
                .mostPartners = input.counts(id).value().side(repeated).mostPartners,
                .rows = input.run->examples(repeatedRows, input.progress).value(),
                .inflations = inflations};

    const Source repeating = join.input(otherSide(repeated));
    std::optional<Fix> fix;
    if (const auto* relation = std::get_if<RelationId>(&repeating)) {
        fix = completeTheKey(input, id, otherSide(repeated), *relation);
        if (fix)
            facts.partlyKeyed = *relation;
        else
            fix = aggregateFirst(input, *relation);
    } else {
        fix = aggregateEarlierTable(input, repeating);
    }
    Finding finding{.range = join.keywords, .facts = facts};
    if (fix)
        finding.fixes.push_back(std::move(*fix));
    return finding;
}

Findings find(const FindingInput& input)
{
    std::map<std::pair<JoinId, Side>, std::vector<Inflation>> byCause;
    for (const Inflation& inflation : input.run->inflations()) {
        for (const auto& cause : inflation.causes)
            byCause[cause].push_back(inflation);
    }
    Findings found;
    for (const auto& [cause, inflations] : byCause)
        found.push_back(findingFor(input, cause.first, cause.second, inflations));
    return found;
}

}  // namespace

extern const FindingRule fanOutInflatesTotal{
    .kind = {.code = "fan-out-inflates-total", .title = "A join inflates a total"},
    .find = find,
    .needsRun = true,
};

}  // namespace joinlens
