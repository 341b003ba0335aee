// Makes terms in one spelling: NOT stands only before a single test, and AND, OR and `=` have their operands in order.

#include "model/nulls/certain_values.h"
#include "model/prove/plans/algebra.h"
#include "model/prove/plans/comparisons.h"
#include "model/types/decimal.h"

#include <algorithm>
#include <utility>

namespace joinlens::prove {

namespace {

void sortById(Terms& terms)
{
    std::ranges::sort(terms, {}, [](Term term) { return term->is.id; });
}

template <typename Make>
Terms mapped(Terms terms, const Make& make)
{
    std::ranges::transform(terms, terms.begin(), make);
    return terms;
}

bool isJunction(Term term)
{
    return term->kind == TermKind::And || term->kind == TermKind::Or;
}

bool isWrittenAsTest(Term term)
{
    return isTwoValued(term) || isJunction(term) || term->kind == TermKind::Not || term->kind == TermKind::Equal
           || term->kind == TermKind::Less || (term->symbol && term->symbol->range == Range::Truth);
}

// Every type of number holds it exactly.
bool isSmallInteger(Term term)
{
    constexpr std::int64_t largest = 1 << 24;
    const ValueView value = term->value.view();
    return term->type == TypeKind::Integer && value.integer >= -largest && value.integer <= largest;
}

// An expression is computed with its own literals, and with one value for an operand that it has twice.
bool takesValues(const BoundQuery& query, ExprId id, const std::vector<Value>& values)
{
    const std::vector<ExprId>& operands = query[id].operands;
    for (std::size_t i = 0; i < operands.size(); ++i) {
        const auto* literal = query[operands[i]].as<Literal>();
        const auto first = std::ranges::find(operands, operands[i]) - operands.begin();
        if (values[i] != (literal ? literal->value : values[first]))
            return false;
    }
    return true;
}

}  // namespace

bool isTwoValued(Term term)
{
    switch (term->kind) {
    case TermKind::Constant: return term->type == TypeKind::Boolean;
    case TermKind::IsNull:
    case TermKind::IsTrue:
    case TermKind::Same: return true;
    case TermKind::And:
    case TermKind::Or:
    case TermKind::Not: return std::ranges::all_of(term->operands, isTwoValued);
    default: return term->folds(Fold::Exists);
    }
}

bool isTruthConstant(Term term, bool truth)
{
    return term->kind == TermKind::Constant && term->type == TypeKind::Boolean
           && term->value == Value::ofBoolean(truth);
}

// A size is no part of a value. Whatever reads the value has the size in its own name.
Term Algebra::constant(const Value& value, const SqlType& type)
{
    SqlType kept = value.isNull() ? SqlType() : type;
    if (kept == TypeKind::Integer || kept == TypeKind::Decimal || kept == TypeKind::Text || kept == TypeKind::Boolean)
        kept = kept.kind;
    return intern(TermNode{.kind = TermKind::Constant, .value = value, .type = kept});
}

Term Algebra::column(Var var, int place)
{
    return intern(TermNode{.kind = TermKind::Column, .var = var, .column = place});
}

Terms Algebra::columns(const Input& input)
{
    Terms all;
    for (int place = 0; place < input.plan->width; ++place)
        all.push_back(column(input.var, place));
    return all;
}

Term Algebra::junction(TermKind kind, const Terms& tests)
{
    const bool deciding = kind == TermKind::Or;
    Terms parts;
    for (const Term test : tests) {
        if (isTruthConstant(test, deciding))
            return test;
        if (test->kind == kind)
            append(parts, test->operands);
        else if (!isTruthConstant(test, !deciding))
            parts.push_back(test);
    }
    sortById(parts);
    parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
    if (parts.size() <= 1)
        return parts.empty() ? truth(!deciding) : parts[0];
    return intern(TermNode{.kind = kind, .operands = std::move(parts)});
}

Term Algebra::negated(Term test)
{
    const Terms& operands = test->operands;
    if (test->kind == TermKind::Constant)
        return test->isNull() ? test : truth(isTruthConstant(test, false));
    if (test->kind == TermKind::Not)
        return operands[0];
    if (test->kind == TermKind::If)
        return choice(operands[0], negated(operands[1]), negated(operands[2]));
    if (!isJunction(test))
        return intern(TermNode{.kind = TermKind::Not, .operands = {test}});
    return junction(test->kind == TermKind::And ? TermKind::Or : TermKind::And,
                    mapped(operands, [this](Term part) { return negated(part); }));
}

Term Algebra::isNull(Term term)
{
    const Terms& operands = term->operands;
    if (term->kind == TermKind::Constant || isTwoValued(term) || term->folds(Fold::Total))
        return truth(term->isNull());
    if (term->kind == TermKind::Inexact)
        return isNull(operands[0]);
    if (term->kind == TermKind::If)
        return choice(operands[0], isNull(operands[1]), isNull(operands[2]));
    const bool followsOperands = term->kind == TermKind::Not || term->kind == TermKind::Equal
                                 || term->kind == TermKind::Less || term->kind == TermKind::Compared
                                 || (term->kind == TermKind::Apply && term->symbol->strict && term->symbol->neverFails);
    if (followsOperands)
        return anyOf(mapped(operands, [this](Term operand) { return isNull(operand); }));
    return intern(TermNode{.kind = TermKind::IsNull, .operands = {term}});
}

Term Algebra::isTrue(Term test)
{
    const Term filter = asFilter(test);
    if (isTwoValued(filter))
        return filter;
    if (isJunction(filter))
        return junction(filter->kind, mapped(filter->operands, [this](Term part) { return isTrue(part); }));
    return intern(TermNode{.kind = TermKind::IsTrue, .operands = {filter}});
}

Term Algebra::asFilter(Term test)
{
    const Terms& operands = test->operands;
    if (test->isNull())
        return truth(false);
    if (test->kind == TermKind::IsTrue)
        return operands[0];
    if (isJunction(test))
        return junction(test->kind, mapped(operands, [this](Term part) { return asFilter(part); }));
    if (test->kind != TermKind::If)
        return test;
    const Term then = asFilter(operands[1]);
    const Term otherwise = asFilter(operands[2]);
    if (isTruthConstant(otherwise, false))
        return allOf({operands[0], then});
    if (isTruthConstant(then, true))
        return anyOf({operands[0], otherwise});
    if (isTruthConstant(then, false))
        return allOf({negated(isTrue(operands[0])), otherwise});
    return choice(operands[0], then, otherwise);
}

Terms Algebra::asFilters(const Terms& tests)
{
    const Term all = allOf(mapped(tests, [this](Term test) {
        const Term filter = asFilter(test);
        inheritOrigin(filter, test);
        return filter;
    }));
    if (all->kind == TermKind::And)
        return all->operands;
    return isTruthConstant(all, true) ? Terms() : Terms{all};
}

Term Algebra::comparison(TermKind kind, Term a, Term b)
{
    const Op op = kind == TermKind::Less ? Op::Less : Op::Equal;
    if (const std::optional<bool> holds = compareConstants(m_dialect, op, a, b))
        return truth(*holds);
    Terms operands{a, b};
    if (kind != TermKind::Less)
        sortById(operands);
    return intern(TermNode{.kind = kind, .operands = std::move(operands)});
}

Term Algebra::equal(Term a, Term b)
{
    if (a->isNull() || b->isNull())
        return null();
    return a == b ? anyOf({notNull(a), null()}) : comparison(TermKind::Equal, a, b);
}

Term Algebra::less(Term a, Term b)
{
    if (a->isNull() || b->isNull())
        return null();
    return a == b ? allOf({isNull(a), null()}) : comparison(TermKind::Less, a, b);
}

Term Algebra::same(Term a, Term b)
{
    if (a->isNull() || b->isNull())
        return isNull(a->isNull() ? b : a);
    return a == b ? truth(true) : comparison(TermKind::Same, a, b);
}

Term Algebra::choice(Term test, Term then, Term otherwise)
{
    test = asFilter(test);
    if (test->kind == TermKind::Constant)
        return isTruthConstant(test, true) ? then : otherwise;
    if (test->kind == TermKind::Not && isTwoValued(test))
        return choice(test->operands[0], otherwise, then);
    if (then->kind == TermKind::If && then->operands[0] == test)
        then = then->operands[1];
    if (otherwise->kind == TermKind::If && otherwise->operands[0] == test)
        otherwise = otherwise->operands[2];
    if (then == otherwise)
        return then;
    if (isTruthConstant(then, true) && isTruthConstant(otherwise, false))
        return isTrue(test);
    if (isTruthConstant(then, false) && isTruthConstant(otherwise, true))
        return negated(isTrue(test));
    return intern(TermNode{.kind = TermKind::If, .operands = {test, then, otherwise}});
}

Term Algebra::compared(const Symbol* way, Term term)
{
    const Terms& operands = term->operands;
    if (!way || term->isNull())
        return term;
    if (term->kind == TermKind::Constant)
        return comparedConstant(way, term);
    if (term->kind == TermKind::Inexact && term->symbol == way)
        return operands[0];
    if (term->kind == TermKind::If)
        return choice(operands[0], compared(way, operands[1]), compared(way, operands[2]));
    if (term->kind == TermKind::Apply && way == asNumber(*this)) {
        if (term->symbol->keepsNumber)
            return operands[0];
        if (term->symbol->arithmetic == Op::Multiply && term->symbol->range != Range::Whole)
            return product({compared(way, operands[0]), compared(way, operands[1])});
    }
    return intern(TermNode{.kind = TermKind::Compared, .operands = {term}, .symbol = way});
}

// 1, 1.0 and 1.00 get one spelling.
Term Algebra::comparedConstant(const Symbol* way, Term term)
{
    if (term->type == TypeKind::Decimal && (way == asNumber(*this) || way->ofGuessedType)) {
        const Value number = parseNumber(withoutTrailingZeros(term->value.view().bytes)).value_or(term->value);
        term = constant(number, number.view().kind == ValueKind::Integer ? TypeKind::Integer : TypeKind::Decimal);
    }
    if ((way == asNumber(*this) && term->type == TypeKind::Integer) || (way->ofGuessedType && isSmallInteger(term)))
        return term;
    return intern(TermNode{.kind = TermKind::Compared, .operands = {term}, .symbol = way});
}

Term Algebra::inexact(const Symbol* way, Term comparedForm, Term value)
{
    if (!way || comparedForm->isNull())
        return comparedForm;
    if (compared(way, value) == comparedForm)
        return value;
    return intern(TermNode{.kind = TermKind::Inexact, .operands = {comparedForm, value}, .symbol = way});
}

// Null unless every database would give that value.
Term Algebra::folded(const Symbol& function, const Terms& operands)
{
    std::vector<Value> values;
    for (const Term operand : operands) {
        if (operand->kind != TermKind::Constant)
            return nullptr;
        values.push_back(operand->value);
    }
    // The newest is the likeliest to fit.
    const auto fitting =
        std::find_if(function.computedBy.rbegin(), function.computedBy.rend(),
                     [&](const auto& written) { return takesValues(*written.first, written.second, values); });
    if (fitting == function.computedBy.rend())
        return nullptr;
    const auto [query, id] = *fitting;
    const SqlType& type = (*query)[id].type;
    if (isOpenType(type) || !foldsWithCertainty(*query, id, values))
        return nullptr;
    const std::optional<Value> value = m_folder.fold(*query, id, values);
    return value ? constant(*value, type) : nullptr;
}

Term Algebra::apply(const Symbol* function, Terms operands)
{
    if (function->strict && std::ranges::any_of(operands, &TermNode::isNull))
        return null();
    if (function == asTruth(*this) && isWrittenAsTest(operands[0]))
        return operands[0];
    if (function == asTruth(*this) && operands[0]->kind == TermKind::Constant && operands[0]->type == TypeKind::Integer)
        return truth(operands[0]->value.view().integer != 0);
    if (function->arithmetic == Op::Multiply && contains(operands, integer(1)))
        return operands[operands[0] == integer(1) ? 1 : 0];
    if (const Term value = folded(*function, operands))
        return value;
    if (const Term value = function->commutes ? folded(*function, {operands[1], operands[0]}) : nullptr)
        return value;
    if (function->commutes)
        sortById(operands);
    return intern(TermNode{.kind = TermKind::Apply, .operands = std::move(operands), .symbol = function});
}

Term Algebra::product(const Terms& factors)
{
    constexpr int noLimit = 128;
    const Symbol* times = symbol({.name = "product",
                                  .strict = true,
                                  .neverFails = true,
                                  .commutes = true,
                                  .arithmetic = Op::Multiply,
                                  .bits = noLimit});
    Term result = integer(1);
    for (const Term factor : factors)
        result = apply(times, {result, factor});
    return result;
}

Term Algebra::subquery(const Symbol* fold, Plan plan)
{
    if (plan->isEmpty() && fold->strict)
        return null();
    if (plan->isEmpty() && (fold->fold == Fold::Exists || fold->fold == Fold::Total))
        return fold->fold == Fold::Exists ? truth(false) : integer(0);
    return intern(TermNode{.kind = TermKind::Subquery, .symbol = fold, .plan = plan});
}

Term Algebra::exists(Plan plan)
{
    Select any = asSelect(plan);
    if (any.inputs.empty())
        return isTrue(allOf(any.where));
    any.outputs.clear();
    return subquery(symbol({.name = "exists", .range = Range::Truth, .fold = Fold::Exists}),
                    select(any.withoutRepeats()));
}

Term Algebra::withOperands(Term term, Terms operands)
{
    if (operands == term->operands)
        return term;
    const Term made = [&] {
        switch (term->kind) {
        case TermKind::Not: return negated(operands[0]);
        case TermKind::IsNull: return isNull(operands[0]);
        case TermKind::IsTrue: return isTrue(operands[0]);
        case TermKind::Equal: return equal(operands[0], operands[1]);
        case TermKind::Less: return less(operands[0], operands[1]);
        case TermKind::Same: return same(operands[0], operands[1]);
        case TermKind::If: return choice(operands[0], operands[1], operands[2]);
        case TermKind::Compared: return compared(term->symbol, operands[0]);
        case TermKind::Inexact: return inexact(term->symbol, operands[0], operands[1]);
        case TermKind::Apply: return apply(term->symbol, std::move(operands));
        default: return junction(term->kind, operands);
        }
    }();
    inheritOrigin(made, term);
    return made;
}

Term Algebra::withPlan(Term term, Plan plan)
{
    if (plan == term->plan)
        return term;
    const Term made = term->folds(Fold::Exists) ? exists(plan) : subquery(term->symbol, plan);
    inheritOrigin(made, term);
    return made;
}

}  // namespace joinlens::prove
