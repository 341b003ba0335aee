#pragma once

#include "model/base/progress.h"
#include "model/nulls/effective_joins.h"

namespace joinlens {

/// Gives two queries the same form only if they have the same result on any data. It sees through effective
/// join types, aliases, CTEs against subqueries, and the order of inner joins, of AND and OR terms and of `=`.
class CanonicalForms {
public:
    explicit CanonicalForms(const Progress& progress) : m_progress(progress) {}

    /// Forms from one object can be compared. Nothing if the query has something unpredictable in it.
    std::optional<std::string> of(const BoundQuery& query, const Catalog& catalog, const JoinVerdicts& verdicts);

private:
    class Writer;

    const Progress& m_progress;
    std::unordered_map<std::string, std::string> m_shortNames;  // Keeps forms small where a CTE is used many times.
};

}  // namespace joinlens
