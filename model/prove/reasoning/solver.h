#pragma once

#include "model/prove/plans/ledger.h"

#include <memory>
#include <set>
#include <utility>

namespace joinlens::prove {

/// Decides conditions with Z3. Functions and subqueries are unknown values to it, so it can only miss what holds.
class Solver {
public:
    Solver(Algebra& algebra, Ledger& ledger);
    ~Solver();

    /// After that many, it finds nothing more.
    void allowChecks(std::size_t checks) { m_checksLeft = checks; }
    /// Whether the goal is TRUE for all rows for which the premises are. It notes the declarations that it needs.
    bool implies(const Terms& premises, Term goal);

private:
    class Encoding;

    Algebra& m_algebra;
    Ledger& m_ledger;
    std::unique_ptr<Encoding> m_encoding;  // Made when it is first needed.
    std::size_t m_checksLeft = 0;
    std::set<std::pair<Term, Term>> m_unproved;
};

}  // namespace joinlens::prove
