#pragma once

#include "model/prove/plans/substitution.h"
#include "model/prove/reasoning/facts.h"
#include "model/prove/reasoning/solver.h"

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

namespace joinlens::prove {

/// Some rows, one for each input of the enclosing selects, and what they are known to pass.
struct Scope {
    struct Member {
        Input input;
        std::vector<int> columnsRead;
    };

    Facts facts;
    std::vector<Member> members = {};  // The innermost first.
    Vars vars = {};
    Terms innermostTests = {};
    int id = 0;
};

/// What a select's result row is told apart by, once its inputs stand for rows of a scope.
struct Image {
    Terms keys;
    std::set<std::pair<Var, Var>> rows;  // Each counted input, and the row that it stands for.
    Term condition = nullptr;
};

/// Shows that two plans have the same rows, by finding each row of either among the other's.
class Matcher {
public:
    /// Without a solver it sees only what `Facts` do. With one it needs such a matcher too, which it asks first.
    Matcher(Algebra& algebra, Ledger& ledger, Solver* solver = nullptr, Matcher* plain = nullptr);

    /// From now on it may take the parent of a foreign key to be there.
    void useForeignKeys();

    bool equivalent(Plan a, Plan b) { return equivalent(a, b, m_noScope); }

private:
    class Embedding;
    class Entailment;
    enum class Question { Equivalent, Contained, HasRow };
    enum class Conditions { MustHold, Returned };
    using Accept = std::function<bool(const Image&)>;

    // matcher.cpp
    bool equivalent(Plan a, Plan b, const Scope& outside);
    bool sameBranches(Plan a, Plan b, const Scope& outside);
    bool sameOperation(Plan a, Plan b, const Scope& outside);
    bool remembered(Question question, Plan a, Plan b, const Scope& scope, const std::function<bool()>& answer);
    /// Scopes and inputs pass between the two matchers, so one of them keeps count for both.
    Matcher& keeper() { return m_plain ? *m_plain : *this; }
    Scope entered(const Scope& outside, const Select& select);

    // containment.cpp
    bool contained(Plan a, Plan b, const Scope& outside);
    bool containedAsItIs(const Select& a, const Select& b, const Scope& outside);
    Select withParents(Select select, const Select& wanting, const Scope& outside);
    bool containedByCases(const Select& a, const Select& b, const Scope& scope);
    bool tellsApart(const Select& a, const Image& image, const Scope& scope);
    bool hasRow(Plan plan, const Scope& scope);
    std::vector<Scope> casesOf(const Scope& scope, const Select& added);
    std::vector<Select> alternativesOf(const Select& select);

    // embedding.cpp
    /// Looks for rows of the scope that the select's inputs can stand for, so that it gives these outputs.
    bool embed(const Select& select, const Terms& outputs, const Scope& scope, Conditions conditions,
               const Accept& accept);

    // entailment.cpp
    /// If it takes the solver, the ledger gets the step.
    bool holds(Term goal, const Scope& scope, const RewriteStep& step = {});

    Algebra& m_algebra;
    Ledger& m_ledger;
    Solver* m_solver;
    Matcher* m_plain;
    Spelling m_spelling;
    Scope m_noScope;
    int m_scopes = 0;
    int m_nesting = 0;
    std::vector<Var> m_beingCompared;  // An input cannot stand for one that it lies within.
    bool m_addsParents = false;
    bool m_seeksFacts = false;
    std::map<std::tuple<Question, Plan, Plan, int>, std::optional<std::vector<Ledger::Entry>>> m_answers;
    std::map<std::pair<Var, Plan>, Term> m_rowFacts;
};

}  // namespace joinlens::prove
