#pragma once

#include "model/base/progress.h"
#include "model/nulls/outcomes.h"
#include "model/prove/plans/plan.h"

#include <deque>
#include <map>
#include <stdexcept>
#include <string>
#include <unordered_map>

namespace joinlens::prove {

/// The work has gone past its budget, which counts steps and not time, so that verdicts repeat.
class TooLarge : public std::runtime_error {
public:
    TooLarge() : std::runtime_error("too large") {}
};

/// The words in a query that a variable or a term comes from.
struct Origin {
    std::size_t query = 0;
    SourceRange range = {};
    std::string text = {};  // Empty if the query has no words for it.
};

/// Owns the nodes of one proof, and makes them. Its makers simplify as far as holds in three-valued logic for any
/// operands. Each may throw `TooLarge` or `Interrupted`.
class Algebra {
public:
    Algebra(Dialect dialect, ConstantFolder& folder, const Progress& progress);

    Dialect dialect() const { return m_dialect; }
    void allowSteps(std::size_t steps) { m_stepsLeft = steps; }
    void spendStep();
    void checkProgress() const { m_progress.check(); }

    const Symbol* symbol(Symbol described);

    Input newInput(Plan plan, Origin origin = {});
    /// Another variable for the same rows.
    Var copyOf(Var var);
    /// Null unless the variable is always a row of a stored table.
    const StoredTable* tableOf(Var var) const { return m_variables[indexOf(var)].table; }
    const Origin& originOf(Var var) const { return m_variables[indexOf(var)].origin; }
    /// Null if it has none.
    const Origin* originOf(Term term) const;
    /// A term keeps the first that it is given.
    void setOrigin(Term term, const Origin& origin);
    void inheritOrigin(Term term, Term from);

    // terms.cpp
    Term constant(const Value& value, const SqlType& type);
    Term null() { return constant({}, {}); }
    Term truth(bool holds) { return constant(Value::ofBoolean(holds), TypeKind::Boolean); }
    Term integer(std::int64_t number) { return constant(Value::ofInteger(number), TypeKind::Integer); }
    Term column(Var var, int place);
    Terms columns(const Input& input);
    Term allOf(const Terms& tests) { return junction(TermKind::And, tests); }
    Term anyOf(const Terms& tests) { return junction(TermKind::Or, tests); }
    Term negated(Term test);
    Term isNull(Term term);
    Term notNull(Term term) { return negated(isNull(term)); }
    Term isTrue(Term test);
    /// TRUE exactly where the test is, but it may be FALSE for NULL.
    Term asFilter(Term test);
    /// The filters that together pass the same rows as the tests.
    Terms asFilters(const Terms& tests);
    Term equal(Term a, Term b);
    Term less(Term a, Term b);
    Term same(Term a, Term b);
    Term choice(Term test, Term then, Term otherwise);
    /// The term itself if `way` is null.
    Term compared(const Symbol* way, Term term);
    Term inexact(const Symbol* way, Term comparedForm, Term value);
    Term apply(const Symbol* function, Terms operands);
    /// Of exact numbers, with no limit to its size.
    Term product(const Terms& factors);
    Term subquery(const Symbol* fold, Plan plan);
    Term exists(Plan plan);
    Term scalar(Plan plan) { return subquery(symbol({.name = "scalar", .strict = true, .fold = Fold::Scalar}), plan); }
    Term total(Plan plan) { return subquery(symbol({.name = "total", .fold = Fold::Total}), plan); }
    Term withOperands(Term term, Terms operands);
    Term withPlan(Term term, Plan plan);

    // plans.cpp
    Plan scan(const StoredTable* table);
    Plan select(Select parts);
    Plan unionAll(const std::vector<Plan>& branches, int width);
    /// A pass or an opaque plan.
    Plan operation(PlanNode node);
    /// Of any plan but a select.
    Plan withChildren(Plan plan, std::vector<Plan> children, Terms arguments);
    /// Its parts if it is a select, and otherwise a select of all of it.
    Select asSelect(Plan plan);
    /// Only the given columns. They must start with all that `fixedColumns` counts.
    Plan narrowed(Plan plan, const std::vector<int>& places);

private:
    struct Variable {
        Plan plan = nullptr;  // As it was at first.
        const StoredTable* table = nullptr;
        Origin origin;
    };

    Term intern(TermNode node);
    Plan intern(PlanNode node);
    Term junction(TermKind kind, const Terms& tests);
    Term comparison(TermKind kind, Term a, Term b);
    Term comparedConstant(const Symbol* way, Term term);
    Term folded(const Symbol& function, const Terms& operands);

    Dialect m_dialect;
    ConstantFolder& m_folder;
    const Progress& m_progress;
    std::size_t m_stepsLeft = SIZE_MAX;
    std::map<std::string, Symbol> m_symbols;
    std::deque<Variable> m_variables;
    std::deque<TermNode> m_terms;
    std::deque<PlanNode> m_plans;
    std::unordered_multimap<std::uint64_t, Term> m_termsByHash;
    std::unordered_multimap<std::uint64_t, Plan> m_plansByHash;
    std::deque<Origin> m_origins;
    std::unordered_map<Term, const Origin*> m_originOfTerm;
};

/// TRUE or FALSE, and never NULL.
bool isTwoValued(Term term);
bool isTruthConstant(Term term, bool truth);
/// How many of the plan's first columns cannot be left out or moved.
int fixedColumns(Plan plan);

}  // namespace joinlens::prove
