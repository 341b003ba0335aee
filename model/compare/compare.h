#pragma once

#include "model/prove/proof.h"
#include "model/query/bound_script.h"
#include "model/run/data_comparison.h"
#include "model/run/grid.h"

namespace joinlens {

class Interpreter;

struct ComparedQuery {
    const BoundQuery& query;
    const BoundScript& script;
    std::string_view name = {};  // For the reasons; "the first query" or "the second query" if not set.
};

struct NamedRows {
    std::string name;
    std::vector<RelationColumn> columns;
    std::vector<Row> rows;
};

SharedGrid gridOf(NamedRows table);

/// A database on which two queries were run and gave different rows.
struct Counterexample {
    std::vector<NamedRows> tables;
    std::array<NamedRows, 2> results;
    std::string inserts;       // Fills the empty tables.
    std::string declarations;  // Creates those of them that were only inferred.
};

enum class Verdict { Equivalent, Different, Unknown };

struct Comparison {
    Verdict verdict = Verdict::Unknown;
    std::vector<std::string> reasons;
    std::optional<Counterexample> counterexample;
    std::optional<DataComparison> onData = {};
    std::optional<Proof> proof = {};  // Its steps come before the reasons.
    std::string whyNotOnData = {};    // A sentence, if there is data and the queries could not be compared on it.
};

/// A quick search gives the first counterexample that it finds, which is small but need not be minimal.
enum class Effort { Thorough, Quick };

std::string_view verdictName(Verdict verdict);

/// "Equivalent" is proved, and "different" is shown by a minimal database that respects the declarations.
/// Results are compared as bags of rows; column names do not count. Throws `Interrupted`.
Comparison compareQueries(Interpreter& interpreter, const ComparedQuery& first, const ComparedQuery& second,
                          Effort effort = Effort::Thorough);

/// Whether a quick proof shows that two versions of one statement give the same rows.
bool isPlainlyEquivalent(Interpreter& interpreter, const ComparedQuery& first, const ComparedQuery& second);

}  // namespace joinlens
