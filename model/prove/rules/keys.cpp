// Rules that rely on keys and foreign keys.

#include "model/prove/plans/stored_tables.h"
#include "model/prove/plans/substitution.h"
#include "model/prove/reasoning/dependence.h"
#include "model/prove/rules/rule.h"

#include <algorithm>

namespace joinlens::prove {

namespace {

// The rows of stored tables that the conditions speak of, the select's own or from outside.
Vars storedRowsIn(Algebra& algebra, const Facts& facts)
{
    Vars rows;
    for (const Term test : facts.conditions())
        rows = united(rows, test->is.free);
    std::erase_if(rows, [&algebra](Var row) { return !algebra.tableOf(row); });
    return rows;
}

bool agreeIn(Algebra& algebra, const Facts& facts, Var a, const std::vector<int>& columnsOfA, Var b,
             const std::vector<int>& columnsOfB)
{
    const auto areSame = [&](int x, int y) { return facts.same(keyColumn(algebra, a, x), keyColumn(algebra, b, y)); };
    return std::ranges::equal(columnsOfA, columnsOfB, areSame)
           && std::ranges::all_of(columnsOfB, [&](int y) { return facts.neverNull(keyColumn(algebra, b, y)); });
}

// Other inputs are about to read `kept`, so it goes first.
void replaceInput(Select& select, Var gone, Var kept)
{
    std::erase_if(select.inputs, [gone](const Input& input) { return input.var == gone; });
    std::stable_partition(select.inputs.begin(), select.inputs.end(),
                          [kept](const Input& input) { return input.var == kept; });
}

struct Link {
    Var parent{};
    Var child{};
    const StoredTable::Reference* reference = nullptr;
};

std::vector<Link> possibleLinks(Algebra& algebra, const Select& select, const Facts& facts)
{
    std::vector<Link> links;
    for (const Var child : storedRowsIn(algebra, facts)) {
        for (const StoredTable::Reference& reference : algebra.tableOf(child)->references) {
            for (const Input& input : select.inputs) {
                if (input.plan->table == reference.parent && input.var != child)
                    links.push_back({input.var, child, &reference});
            }
        }
    }
    return links;
}

// The key's columns come from the child. What else is read of the parent still is.
Select withoutParent(const Site& site, Select select, const Link& link)
{
    Algebra& algebra = site.algebra;
    const bool counted = select.inputOf(link.parent)->counted;
    replaceInput(select, link.parent, link.child);
    Substitution fromChild(algebra);
    for (std::size_t i = 0; i < link.reference->columns.size(); ++i) {
        const Term referring = keyColumn(algebra, link.child, link.reference->columns[i]);
        fromChild.replace(keyColumn(algebra, link.parent, link.reference->parentColumns[i]), referring);
        if (!Facts(algebra, site.ledger).neverNull(referring))
            select.where.push_back(algebra.notNull(referring));
        if (counted)
            select.keys.push_back(referring);
    }
    return fromChild(std::move(select));
}

Select withParentLookedUp(Algebra& algebra, const Select& rest, const Link& link)
{
    const Input parent = algebra.newInput(algebra.scan(link.reference->parent));
    Select lookup{.inputs = {parent}, .where = linkOf(algebra, link.child, *link.reference, parent.var)};
    Terms values;
    for (const Term column : algebra.columns(parent)) {
        lookup.outputs = {column};
        values.push_back(algebra.scalar(algebra.select(lookup)));
    }
    Substitution lookingUp(algebra);
    lookingUp.replaceColumns(link.parent, values);
    return lookingUp(rest);
}

enum class OtherColumns { Unread, LookedUp };

RewrittenPlan removeParent(const Site& site, const Select& select, const Facts& outside, OtherColumns others)
{
    Algebra& algebra = site.algebra;
    const Facts facts = outside.with(select.where);
    for (const Link& link : possibleLinks(algebra, select, facts)) {
        const StoredTable::Reference& reference = *link.reference;
        const Plan result = site.ledger.keptIf([&]() -> Plan {
            if ((others == OtherColumns::LookedUp && !select.inputOf(link.child))
                || !agreeIn(algebra, facts, link.parent, reference.parentColumns, link.child, reference.columns))
                return nullptr;
            const Select rest = withoutParent(site, select, link);
            const Plan plan =
                algebra.select(others == OtherColumns::Unread ? rest : withParentLookedUp(algebra, rest, link));
            return shareAny(plan->is.free, {link.parent}) ? nullptr : plan;
        });
        if (!result)
            continue;
        site.ledger.assume(referenceAssumption(*algebra.tableOf(link.child), reference));
        site.ledger.assume(uniqueAssumption(*reference.parent, reference.parentColumns));
        return stepAbout(
            site, link.parent, result,
            others == OtherColumns::Unread
                ? "The foreign key finds exactly one row of {}, so it is left out where only that key is read."
                : "The foreign key finds exactly one row of {}, so the join only looks values up.");
    }
    return std::nullopt;
}

}  // namespace

// Two rows of one table that have the same key, with no NULL in it, are one row.
RewrittenPlan sameRow(const Site& site, const Select& select)
{
    Algebra& algebra = site.algebra;
    const Facts facts = site.outside.with(select.where);
    const Vars rows = storedRowsIn(algebra, facts);
    for (auto input = select.inputs.rbegin(); input != select.inputs.rend(); ++input) {
        const StoredTable* table = input->plan->table;
        for (const Var other : rows) {
            if (other == input->var || algebra.tableOf(other) != table)
                continue;
            const auto key = std::ranges::find_if(table->keys, [&](const std::vector<int>& columns) {
                return site.ledger.keptIf([&] { return agreeIn(algebra, facts, input->var, columns, other, columns); });
            });
            if (key == table->keys.end())
                continue;
            site.ledger.assume(uniqueAssumption(*table, *key));
            Select fewer = select;
            replaceInput(fewer, input->var, other);
            if (select.inputOf(other))
                fewer.inputs[0].counted = fewer.inputs[0].counted || input->counted;
            Substitution renaming(algebra);
            renaming.rename(input->var, other);
            const bool isOwnGroup = algebra.originOf(other).range == algebra.originOf(input->var).range;
            return stepAbout(site, input->var, algebra.select(renaming(std::move(fewer))),
                             isOwnGroup ? "The keys of a group hold a key of {}, so each group has one row of it."
                                        : "{} is joined to its own table on a key, so it finds the same row again.");
        }
    }
    return std::nullopt;
}

// A foreign key with no NULL in it has exactly one parent, whose key has the same values.
RewrittenPlan parentExists(const Site& site, const Select& select)
{
    return removeParent(site, select, site.outside, OtherColumns::Unread);
}

// The same, and a scalar subquery finds that one parent.
RewrittenPlan parentAsLookup(const Site& site, const Select& select)
{
    return removeParent(site, select, site.outside, OtherColumns::LookedUp);
}

// If the condition asks only for the parent of a foreign key that is not NULL, there is always a partner, and no
// padding.
RewrittenPlan alwaysMatches(const Site& site, const Select& select)
{
    Algebra& algebra = site.algebra;
    for (std::size_t place = 0; place < select.inputs.size(); ++place) {
        const Input& input = select.inputs[place];
        if (!input.optional || !input.plan->isSelect())
            continue;
        const bool matches = site.ledger.keptIf([&] {
            const Facts facts = site.outside.with(select.where);
            Plan partners = algebra.select(refreshed(algebra, algebra.narrowed(input.plan, {})->select));
            while (const RewrittenPlan fewer = removeParent(site, partners->select, facts, OtherColumns::Unread))
                partners = fewer->result;
            return partners->isSelect() && partners->select.inputs.empty()
                   && facts.holds(algebra.allOf(partners->select.where));
        });
        if (matches)
            return stepAbout(site, input.var, asInnerJoin(algebra, select, place),
                             "The {} always finds a row by its foreign key, so it acts as an INNER JOIN.");
    }
    return std::nullopt;
}

}  // namespace joinlens::prove
