// Each term is a number and a flag for NULL. Any countable order, as of texts or dates, fits into the rationals, so a
// constant of such a type is an unknown number, of which only its certain place among the other constants is told.

#include "model/prove/reasoning/solver.h"

#include "model/prove/plans/comparisons.h"
#include "model/prove/plans/stored_tables.h"
#include "model/prove/reasoning/facts.h"
#include "model/types/temporal.h"

#include <fmt/core.h>
#include <z3++.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

namespace joinlens::prove {

namespace {

constexpr unsigned resourcesForEachCheck = 200'000;
constexpr std::size_t mostTerms = 4000;
constexpr std::size_t mostConstantsRelated = 40;

// Each after its operands. Nothing if there are too many.
std::optional<Terms> allTermsOf(const Terms& roots)
{
    Terms all;
    std::unordered_set<Term> seen;
    for (Terms waiting = roots; !waiting.empty() && all.size() <= mostTerms;) {
        const Term term = waiting.back();
        waiting.pop_back();
        if (seen.insert(term).second) {
            all.push_back(term);
            append(waiting, term->operands);
        }
    }
    std::ranges::sort(all, {}, [](Term term) { return term->is.id; });
    return all.size() <= mostTerms ? std::optional(all) : std::nullopt;
}

}  // namespace

class Solver::Encoding {
public:
    Encoding(Algebra& algebra, Ledger& ledger)
        : m_algebra(algebra), m_ledger(ledger), m_solver(m_z3, z3::solver::simple())
    {
        m_solver.set("rlimit", resourcesForEachCheck);
        m_solver.set("ctrl_c", false);
    }

    bool implies(const Terms& premises, Term goal)
    {
        Terms roots = premises;
        roots.push_back(goal);
        const std::optional<Terms> terms = allTermsOf(roots);
        if (!terms)
            return false;
        for (const Term term : *terms) {
            if (!m_values.contains(term))
                m_values.emplace(term, encoded(term));
        }

        m_solver.push();
        for (const Term premise : premises)
            m_solver.add(isTrue(premise));
        m_solver.add(!isTrue(goal));
        relateConstants(*terms);
        z3::expr_vector declarations(m_z3);
        std::map<unsigned, Term> declaredFor;
        for (const Term term : *terms) {
            if (term->range == Range::Truth)
                m_solver.add(of(term).value == 0 || of(term).value == 1);
            if (const StoredColumn* column = storedColumn(term); column && column->notNull) {
                declarations.push_back(!of(term).isNull);
                declaredFor[declarations.back().id()] = term;
            }
        }
        const bool follows = m_solver.check(declarations) == z3::unsat;
        if (follows) {
            for (const z3::expr& needed : m_solver.unsat_core()) {
                const Term column = declaredFor.at(needed.id());
                m_ledger.assume(notNullAssumption(*m_algebra.tableOf(column->var), column->column));
            }
        }
        m_solver.pop();
        return follows;
    }

private:
    struct Encoded {
        z3::expr isNull;
        z3::expr value;  // Of no meaning if it is NULL.
        z3::expr truth;  // The value is not 0.
    };

    const Encoded& of(Term term) const { return m_values.at(term); }
    z3::expr isTrue(Term term) const { return !of(term).isNull && of(term).truth; }
    z3::expr isFalse(Term term) const { return !of(term).isNull && !of(term).truth; }
    static Encoded number(const z3::expr& isNull, const z3::expr& value) { return {isNull, value, value != 0}; }
    Encoded test(const z3::expr& isNull, const z3::expr& truth)
    {
        return {isNull, z3::ite(truth, m_z3.real_val(1), m_z3.real_val(0)), truth};
    }

    const StoredColumn* storedColumn(Term term) const
    {
        const StoredTable* table = term->kind == TermKind::Column ? m_algebra.tableOf(term->var) : nullptr;
        return table ? &table->columns[term->column] : nullptr;
    }

    Encoded encoded(Term term)
    {
        const Terms& operands = term->operands;
        const z3::expr never = m_z3.bool_val(false);
        switch (term->kind) {
        case TermKind::And:
        case TermKind::Or: return junction(term);
        case TermKind::Not: return test(of(operands[0]).isNull, !of(operands[0]).truth);
        case TermKind::IsNull: return test(never, of(operands[0]).isNull);
        case TermKind::IsTrue: return test(never, isTrue(operands[0]));
        case TermKind::Equal: return test(anyNull(operands), of(operands[0]).value == of(operands[1]).value);
        case TermKind::Less: return test(anyNull(operands), of(operands[0]).value < of(operands[1]).value);
        case TermKind::Same: {
            const Encoded& a = of(operands[0]);
            const Encoded& b = of(operands[1]);
            return test(never, a.isNull == b.isNull && (a.isNull || a.value == b.value));
        }
        case TermKind::If: {
            const z3::expr taken = isTrue(operands[0]);
            const Encoded& a = of(operands[1]);
            const Encoded& b = of(operands[2]);
            return {z3::ite(taken, a.isNull, b.isNull), z3::ite(taken, a.value, b.value),
                    z3::ite(taken, a.truth, b.truth)};
        }
        case TermKind::Inexact: return {of(operands[0]).isNull, of(operands[1]).value, of(operands[1]).truth};
        case TermKind::Compared:
            if (isFixedValue(term) && term->symbol == asNumber(m_algebra) && operands[0]->value.view().isExactNumber())
                return number(never, m_z3.real_val(plainText(operands[0]->value.view()).c_str()));
            return number(anyNull(operands), call(term->symbol->name, Range::Any, valuesOf(operands)));
        case TermKind::Apply: return application(term);
        default: return unknown(term);
        }
    }

    Encoded junction(Term term)
    {
        const bool isOr = term->kind == TermKind::Or;
        z3::expr_vector deciding(m_z3);
        for (const Term part : term->operands)
            deciding.push_back(isOr ? isTrue(part) : isFalse(part));
        const z3::expr decided = z3::mk_or(deciding);
        return test(!decided && anyNull(term->operands), isOr ? decided : !decided);
    }

    // A constant, a column or a subquery.
    Encoded unknown(Term term)
    {
        const z3::expr never = m_z3.bool_val(false);
        const std::string name = fmt::format("t{}", term->is.id);
        if (term->type == TypeKind::Boolean)
            return test(never, m_z3.bool_val(isTruthConstant(term, true)));
        if (term->type == TypeKind::Integer && term->value.view().kind == ValueKind::Integer)
            return number(never, m_z3.real_val(term->value.view().integer));
        const std::optional<Micros> day =
            term->type == TypeKind::Date ? parseInstant(term->value.view().bytes) : std::nullopt;
        if (day && isFinite(*day))
            return number(never, m_z3.real_val(*day / microsPerDay));
        if (term->folds(Fold::Exists))
            return test(never, m_z3.bool_const(name.c_str()));
        const bool hasFlag = term->kind != TermKind::Constant && !term->folds(Fold::Total);
        return number(hasFlag ? m_z3.bool_const(("null " + name).c_str()) : m_z3.bool_val(term->isNull()),
                      call(name, term->range, z3::expr_vector(m_z3)));
    }

    Encoded application(Term term)
    {
        const Symbol& function = *term->symbol;
        z3::expr_vector arguments(m_z3);
        if (function.commutes && function.strict) {
            const z3::expr a = of(term->operands[0]).value;
            const z3::expr b = of(term->operands[1]).value;
            arguments.push_back(z3::ite(a < b, a, b));
            arguments.push_back(z3::ite(a < b, b, a));
        } else if (function.strict) {
            arguments = valuesOf(term->operands);
        } else {
            for (const Term operand : term->operands) {
                arguments.push_back(of(operand).isNull);
                arguments.push_back(z3::ite(of(operand).isNull, m_z3.real_val(0), of(operand).value));
            }
        }
        z3::expr isNull = function.strict ? anyNull(term->operands) : m_z3.bool_val(false);
        if (!function.neverFails)
            isNull = isNull || declared("null " + function.name, arguments, m_z3.bool_sort())(arguments);

        const std::optional<z3::expr> exact = function.range == Range::Whole ? linearResult(term) : std::nullopt;
        if (!exact)
            return number(isNull, call(function.name, function.range, arguments));
        // Some engines wrap round, so what overflows is only some function of the exact result.
        z3::expr_vector overflowing(m_z3);
        overflowing.push_back(*exact);
        const z3::expr most = m_z3.real_val((std::uint64_t{1} << (function.bits - 1)) - 1);
        const z3::expr wrapped = call(fmt::format("overflow {}", function.bits), Range::Whole, overflowing);
        return number(isNull, z3::ite(-most <= *exact && *exact <= most, *exact, wrapped));
    }

    std::optional<z3::expr> linearResult(Term term)
    {
        const z3::expr_vector values = valuesOf(term->operands);
        const std::optional<Op> op = term->symbol->arithmetic;
        if (op == Op::Negate)
            return -values[0];
        if (op == Op::Add || op == Op::Subtract)
            return op == Op::Add ? values[0] + values[1] : values[0] - values[1];
        if (op == Op::Multiply && (values[0].is_numeral() || values[1].is_numeral()))
            return values[0] * values[1];
        return std::nullopt;
    }

    z3::expr anyNull(const Terms& terms)
    {
        z3::expr_vector flags(m_z3);
        for (const Term term : terms)
            flags.push_back(of(term).isNull);
        return z3::mk_or(flags);
    }

    z3::expr_vector valuesOf(const Terms& terms)
    {
        z3::expr_vector values(m_z3);
        for (const Term term : terms)
            values.push_back(of(term).value);
        return values;
    }

    z3::func_decl declared(const std::string& name, const z3::expr_vector& arguments, const z3::sort& result)
    {
        z3::sort_vector sorts(m_z3);
        for (const z3::expr& argument : arguments)
            sorts.push_back(argument.get_sort());
        return m_z3.function(name.c_str(), sorts, result);
    }

    z3::expr call(const std::string& name, Range range, const z3::expr_vector& arguments)
    {
        if (range == Range::Whole)
            return z3::to_real(declared(name, arguments, m_z3.int_sort())(arguments));
        return declared(name, arguments, m_z3.real_sort())(arguments);
    }

    void relateConstants(const Terms& terms)
    {
        Terms constants;
        for (const Term term : terms) {
            if (isFixedValue(term) && term->type != TypeKind::Boolean && constants.size() < mostConstantsRelated)
                constants.push_back(term);
        }
        for (std::size_t i = 0; i < constants.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                const z3::expr a = of(constants[i]).value;
                const z3::expr b = of(constants[j]).value;
                if (a.is_numeral() && b.is_numeral())
                    continue;
                if (const auto equal = compareConstants(m_algebra.dialect(), Op::Equal, constants[i], constants[j]))
                    m_solver.add(*equal ? a == b : a != b);
                if (const auto less = compareConstants(m_algebra.dialect(), Op::Less, constants[i], constants[j]))
                    m_solver.add(*less ? a < b : a >= b);
            }
        }
    }

    Algebra& m_algebra;
    Ledger& m_ledger;
    z3::context m_z3;
    z3::solver m_solver;
    std::unordered_map<Term, Encoded> m_values;
};

Solver::Solver(Algebra& algebra, Ledger& ledger) : m_algebra(algebra), m_ledger(ledger) {}

Solver::~Solver() = default;

bool Solver::implies(const Terms& premises, Term goal)
{
    const std::pair question(m_algebra.allOf(premises), goal);
    if (m_checksLeft == 0 || m_unproved.contains(question))
        return false;
    --m_checksLeft;
    if (!m_encoding)
        m_encoding = std::make_unique<Encoding>(m_algebra, m_ledger);
    m_algebra.checkProgress();
    if (m_encoding->implies(premises, goal))
        return true;
    m_unproved.insert(question);
    return false;
}

}  // namespace joinlens::prove
