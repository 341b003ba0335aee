#include "model/prove/plans/substitution.h"
#include "model/prove/reasoning/dependence.h"
#include "model/prove/rules/rule.h"

#include <algorithm>

namespace joinlens::prove {

namespace {

std::vector<std::size_t> outerJoinsOf(const Select& select)
{
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < select.inputs.size(); ++place) {
        if (select.inputs[place].optional)
            places.push_back(place);
    }
    return places;
}

Terms paddedRow(Algebra& algebra, const Input& input)
{
    Terms nulls(input.plan->width, algebra.null());
    return nulls;
}

}  // namespace

Plan asInnerJoin(Algebra& algebra, Select select, std::size_t place)
{
    const Plan partners = select.inputs[place].plan;
    select.inputs[place].optional = false;
    return algebra.select(partners->isSelect() ? withInputMerged(algebra, select, place, partners->select) : select);
}

// It gives exactly one row: the values if the condition holds, and otherwise NULLs.
RewrittenPlan outerJoinWithoutTable(const Site& site, const Select& select)
{
    Algebra& algebra = site.algebra;
    for (const std::size_t place : outerJoinsOf(select)) {
        const Input& input = select.inputs[place];
        const Select& inner = input.plan->select;
        if (!input.plan->isEmpty() && !(input.plan->isSelect() && inner.inputs.empty()))
            continue;
        Terms values = paddedRow(algebra, input);
        for (std::size_t i = 0; i < inner.outputs.size(); ++i)
            values[i] = algebra.choice(algebra.allOf(inner.where), inner.outputs[i], algebra.null());
        return stepAbout(site, input.var, algebra.select(withoutInput(algebra, select, place, values)),
                         input.plan->isEmpty() ? "Where the {} can find no row, its columns are NULL."
                                               : "The {} adds values to each row, and no rows.");
    }
    return std::nullopt;
}

// With NULL in all of the side's columns at once, a condition is not TRUE. So only the rows with a partner remain.
RewrittenPlan paddedRowsFail(const Site& site, const Select& select)
{
    Algebra& algebra = site.algebra;
    for (const std::size_t place : outerJoinsOf(select)) {
        const Input& input = select.inputs[place];
        Terms tests = select.where;
        std::erase_if(tests, [&input](Term test) { return !reads(test, input.var); });
        if (tests.empty())
            continue;
        Substitution padding(algebra);
        padding.replaceColumns(input.var, paddedRow(algebra, input));
        if (algebra.asFilters(padding(tests)) != Terms{algebra.truth(false)})
            continue;
        return stepAbout(site, input.var, asInnerJoin(algebra, select, place),
                         "The padded rows of the {} are filtered out or ignored, so it acts as an INNER JOIN there.");
    }
    return std::nullopt;
}

// The column is never NULL in a partner. So IS NULL keeps the padded rows alone, and there is one of those wherever
// there is no partner.
RewrittenPlan antiJoin(const Site& site, const Select& select)
{
    Algebra& algebra = site.algebra;
    for (const std::size_t place : outerJoinsOf(select)) {
        const Input& input = select.inputs[place];
        const Select& inner = input.plan->select;
        const auto keepsOnlyPadded = [&](Term test) {
            const Term column = test->kind == TermKind::IsNull ? test->operands[0] : test;
            return column != test && column->kind == TermKind::Column && column->var == input.var
                   && Facts(algebra, site.ledger).with(inner.where).neverNull(inner.outputs[column->column]);
        };
        if (!input.plan->isSelect() || std::ranges::none_of(select.where, keepsOnlyPadded))
            continue;
        Select unmatched = withoutInput(algebra, select, place, paddedRow(algebra, input));
        unmatched.where.push_back(algebra.negated(algebra.exists(input.plan)));
        return stepAbout(site, input.var, algebra.select(std::move(unmatched)),
                         "IS NULL keeps only the rows for which the {} finds no partner, as NOT EXISTS does.");
    }
    return std::nullopt;
}

// It keeps every row. If nothing reads it, all that it can do is repeat them.
RewrittenPlan unusedOuterJoin(const Site& site, const Select& select)
{
    const std::vector<std::size_t> places = outerJoinsOf(select);
    const Terms read = places.empty() ? Terms() : columnsReadBy(select);
    for (const std::size_t place : places) {
        const Input& input = select.inputs[place];
        if (!placesOf(read, input.var).empty()
            || (input.counted && !hasOneRowAtMost(site.algebra, site.ledger, input.plan)))
            continue;
        return stepAbout(
            site, input.var, site.algebra.select(withoutInput(site.algebra, select, place, {})),
            input.counted ? "The {} is left out: it finds one row at most, and nothing reads it."
                          : "The {} changes only how often a row comes, so it is left out where that does not count.");
    }
    return std::nullopt;
}

// With one partner at most, each row stays once, and has the partner's values or NULL. A scalar subquery gives the
// same.
RewrittenPlan outerJoinAsLookup(const Site& site, const Select& select)
{
    Algebra& algebra = site.algebra;
    for (const std::size_t place : outerJoinsOf(select)) {
        const Input& input = select.inputs[place];
        if (!hasOneRowAtMost(algebra, site.ledger, input.plan))
            continue;
        Terms values(input.plan->width);
        for (const int column : placesOf(columnsReadBy(select), input.var))
            values[column] = algebra.scalar(algebra.narrowed(input.plan, {column}));
        return stepAbout(site, input.var, algebra.select(withoutInput(algebra, select, place, values)),
                         "The {} finds one row at most, so it only looks values up, as a subquery does.");
    }
    return std::nullopt;
}

// This is what an outer join means.
RewrittenPlan splitOuterJoin(const Site& site, const Select& select)
{
    constexpr std::size_t mostJoins = 4;
    Algebra& algebra = site.algebra;
    const std::vector<std::size_t> places = outerJoinsOf(select);
    if (places.empty() || places.size() > mostJoins)
        return std::nullopt;
    Select split = select;
    Input& input = split.inputs[places[0]];
    const Plan padded =
        algebra.select({.where = {algebra.negated(algebra.exists(input.plan))}, .outputs = paddedRow(algebra, input)});
    input.plan = algebra.unionAll({input.plan, padded}, input.plan->width);
    input.optional = false;
    const Var var = input.var;
    const Plan result = joinEachBranch(site, split).value_or(Rewritten<Plan>{algebra.select(split)}).result;
    return stepAbout(site, var, result, "The {} gives the pairs that match, and once each row that has no partner.");
}

}  // namespace joinlens::prove
