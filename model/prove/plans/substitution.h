#pragma once

#include "model/prove/plans/algebra.h"

#include <map>
#include <tuple>
#include <unordered_map>

namespace joinlens::prove {

/// Puts terms in place of others, all at once and inside subqueries too. A subquery whose variable would be confused
/// with one from outside gets another.
class Substitution {
public:
    explicit Substitution(Algebra& algebra) : m_algebra(&algebra) {}

    /// `from` must read a variable.
    void replace(Term from, Term to);
    void replaceColumns(Var var, const Terms& values);
    void rename(Var from, Var to);

    Term operator()(Term term);
    Terms operator()(Terms terms);
    Plan operator()(Plan plan);
    /// The select's own variables count as free.
    Select operator()(Select select);

private:
    void touch(const Vars& replaced, const Vars& introduced);

    Algebra* m_algebra;
    std::unordered_map<Term, Term> m_replacements;
    std::map<Var, Var> m_renames;
    Vars m_replaced;
    Vars m_involved;
    std::unordered_map<Term, Term> m_doneTerms;
    std::unordered_map<Plan, Plan> m_donePlans;
};

/// With new variables.
Select refreshed(Algebra& algebra, const Select& select);
/// With new variables if it has any of these.
Select apartFrom(Algebra& algebra, const Select& select, const Vars& taken);
/// Puts terms in place of the subqueries that no other encloses.
Term withSubqueries(Algebra& algebra, Term term, std::unordered_map<Term, Term>& replacements);

/// The select without that input, and with these values for its columns.
Select withoutInput(Algebra& algebra, Select select, std::size_t place, const Terms& values);
/// The select with the inputs and conditions of `inner` in place of that input.
Select withInputMerged(Algebra& algebra, Select select, std::size_t place, const Select& inner);

/// Names variables by their places, so that plans which differ in nothing else become one.
class Spelling {
public:
    explicit Spelling(Algebra& algebra) : m_algebra(algebra) {}

    bool alike(Plan a, Plan b) { return a == b || (a->is.shape == b->is.shape && spelled(a, 0) == spelled(b, 0)); }

private:
    Plan spelled(Plan plan, int depth);
    Terms spelled(Terms terms, int depth);

    Algebra& m_algebra;
    std::map<std::tuple<int, std::size_t, const StoredTable*, int>, Var> m_names;
    std::map<std::pair<Plan, int>, Plan> m_done;
};

}  // namespace joinlens::prove
