#pragma once

#include "model/prove/plans/ledger.h"

#include <unordered_map>
#include <unordered_set>

namespace joinlens::prove {

/// Conditions that the current rows pass, and what plainly follows: which terms are the same, and which are not NULL.
class Facts {
public:
    Facts(Algebra& algebra, Ledger& ledger) : m_algebra(&algebra), m_ledger(&ledger) {}

    Facts with(const Terms& more) const;
    const Terms& conditions() const { return m_conditions; }

    /// One spelling for terms that are known to be the same.
    Term canonical(Term term) const;
    bool same(Term a, Term b) const { return a == b || canonical(a) == canonical(b); }
    // These note the declarations that they use.
    bool neverNull(Term term) const;
    bool holds(Term test) const;

private:
    Term representative(Term term) const;
    void unite(Term a, Term b);
    bool declaredNotNull(Term term) const;

    Algebra* m_algebra;
    Ledger* m_ledger;
    Terms m_conditions;
    std::unordered_map<Term, Term> m_parents;
    Terms m_equated;
    std::unordered_set<Term> m_true;  // These two are canonical.
    std::unordered_set<Term> m_notNull;
    mutable std::unordered_map<Term, Term> m_canonical;
};

/// `a = b`, or the same with NULL equal to NULL.
inline bool isEquation(Term test)
{
    return test->kind == TermKind::Equal || test->kind == TermKind::Same;
}

std::string notNullAssumption(const StoredTable& table, int column);

}  // namespace joinlens::prove
