#pragma once

#include "model/prove/plans/stored_tables.h"
#include "model/prove/reasoning/facts.h"

#include <set>
#include <unordered_set>

namespace joinlens::prove {

/// What two choices of rows for a select must agree in, if both pass its conditions and they agree in what is given.
/// It follows equations and keys, and notes the keys that it uses. What the select reads from outside is fixed.
class Dependence {
public:
    Dependence(Algebra& algebra, Ledger& ledger, const Select& select);

    void give(Term value) { m_values.insert(value); }
    void giveRow(Var var) { m_rows.insert(var); }
    /// The keys and the counted rows.
    void giveResultRow();

    bool fixes(Term value);
    bool fixes(Plan plan);
    bool fixesResultRow();

private:
    template <typename Goal>
    bool reaches(const Goal& goal);
    bool followEquations();
    bool followKey();
    bool rowFollows(const Input& input);
    bool isFixed(Term term);
    bool isFixed(Plan plan);

    Algebra& m_algebra;
    Ledger& m_ledger;
    const Select& m_select;
    Vars m_own;
    std::optional<Facts> m_facts;
    std::unordered_set<Term> m_values;
    std::unordered_set<Term> m_stillOpen;  // Since something was last found.
    std::set<Var> m_rows;                  // Of an input that reads others, only the row's place among its rows.
};

/// `child` is that of the pass, with any variables.
Terms partitionKeys(Algebra& algebra, Plan pass, const Select& child);
/// Whether no two rows of the plan agree in these columns.
bool isKeyOf(Algebra& algebra, Ledger& ledger, Plan plan, const Terms& fixed, Var row);
bool hasOneRowAtMost(Algebra& algebra, Ledger& ledger, Plan plan);
std::string uniqueAssumption(const StoredTable& table, const std::vector<int>& key);
std::string referenceAssumption(const StoredTable& table, const StoredTable::Reference& reference);
/// The equations of a foreign key.
Terms linkOf(Algebra& algebra, Var child, const StoredTable::Reference& reference, Var parent);
/// As its table's keys see it.
Term keyColumn(Algebra& algebra, Var row, int column);

}  // namespace joinlens::prove
