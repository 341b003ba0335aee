#pragma once

#include "model/prove/rules/rule.h"

#include <map>
#include <utility>

namespace joinlens::prove {

/// Applies the rules of a phase, and of those before it, until none applies. The ledger gets their steps.
class Rewriter {
public:
    Rewriter(Algebra& algebra, Ledger& ledger, Solver& solver, Phase phase);

    Plan rewritten(Plan plan) { return rewritten(plan, m_noFacts); }

private:
    Plan rewritten(Plan plan, const Facts& outside);
    Plan step(Plan plan, const Facts& outside);
    Plan withInputsRewritten(Select select, const Facts& outside);
    Plan withSubqueriesRewritten(Select select, const Facts& outside);
    Terms rewritten(Terms terms, const Facts& known);
    Term rewrittenSubquery(Term subquery, const Facts& known);
    Facts knownFrom(const Facts& outside, Terms tests) const;

    template <typename Node, typename Apply>
    Node firstThatApplies(const Apply& apply);

    Algebra& m_algebra;
    Ledger& m_ledger;
    Solver& m_solver;
    Phase m_phase;
    Facts m_noFacts;
    std::map<std::pair<Plan, Term>, Plan> m_done;  // By the plan and all that is known outside it.
};

}  // namespace joinlens::prove
