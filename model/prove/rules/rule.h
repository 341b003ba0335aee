// A rule rewrites a plan into one with the same rows, or a subquery into a term with the same value. The argument for
// it stands above its code, and `tests/postgres/rules_test.cpp` has PostgreSQL judge it.

#pragma once

#include "model/prove/reasoning/facts.h"
#include "model/prove/reasoning/solver.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace joinlens::prove {

/// Where a rule is tried.
struct Site {
    Algebra& algebra;
    Ledger& ledger;  // For the declarations that it uses.
    Solver& solver;
    const Facts& outside;  // The rewrite need only hold for outer rows that pass these.
};

template <typename Node>
struct Rewritten {
    Node result = nullptr;
    Origin about = {};
    std::string words = {};  // Empty if it only tidies what the query has no words for.
};
using RewrittenPlan = std::optional<Rewritten<Plan>>;
using RewrittenTerm = std::optional<Rewritten<Term>>;

/// Two queries are compared after each phase, so that a proof does and assumes no more than it needs. Each of the last
/// two follows `Keys`, since they write an outer join in different ways.
enum class Phase { Merging, Keys, Lookups, Splitting };

struct Rule {
    std::string_view id;
    Phase phase;
    RewrittenPlan (*onSelect)(const Site&, const Select&) = nullptr;
    RewrittenTerm (*onSubquery)(const Site&, Term) = nullptr;
    RewrittenPlan (*onUnion)(const Site&, Plan) = nullptr;
};

/// In the order in which they are tried.
std::span<const Rule> rules();

/// A step about that input, or none if the query has no words for it. `words` has {} for its name.
Rewritten<Plan> stepAbout(const Site& site, Var var, Plan result, std::string_view words);
Rewritten<Plan> stepAbout(const Site& site, Term test, Plan result, std::string_view words);
Rewritten<Term> stepAbout(const Site& site, Term subquery, Term result, std::string_view words);

// merging.cpp
RewrittenPlan mergeSubquery(const Site& site, const Select& select);
RewrittenPlan mergeGroups(const Site& site, const Select& select);
RewrittenPlan existsAsJoin(const Site& site, const Select& select);
RewrittenPlan contradiction(const Site& site, const Select& select);

// passes.cpp
RewrittenPlan computeAfterwards(const Site& site, const Select& select);
RewrittenPlan dropLimit(const Site& site, const Select& select);
RewrittenPlan filterPartitions(const Site& site, const Select& select);

// unions.cpp
RewrittenPlan joinEachBranch(const Site& site, const Select& select);
RewrittenPlan joinBranches(const Site& site, Plan all);

// outer_joins.cpp
Plan asInnerJoin(Algebra& algebra, Select select, std::size_t place);
RewrittenPlan outerJoinWithoutTable(const Site& site, const Select& select);
RewrittenPlan paddedRowsFail(const Site& site, const Select& select);
RewrittenPlan antiJoin(const Site& site, const Select& select);
RewrittenPlan unusedOuterJoin(const Site& site, const Select& select);
RewrittenPlan outerJoinAsLookup(const Site& site, const Select& select);
RewrittenPlan splitOuterJoin(const Site& site, const Select& select);

// keys.cpp
RewrittenPlan sameRow(const Site& site, const Select& select);
RewrittenPlan parentExists(const Site& site, const Select& select);
RewrittenPlan parentAsLookup(const Site& site, const Select& select);
RewrittenPlan alwaysMatches(const Site& site, const Select& select);

// subqueries.cpp
RewrittenTerm valueFromOutside(const Site& site, Term subquery);
RewrittenTerm oneValue(const Site& site, Term subquery);
RewrittenTerm computeAfterLookup(const Site& site, Term subquery);

// aggregates.cpp
RewrittenTerm totalOfChoice(const Site& site, Term subquery);
RewrittenTerm totalOfTotals(const Site& site, Term subquery);
RewrittenTerm extremeOfExtremes(const Site& site, Term subquery);

}  // namespace joinlens::prove
