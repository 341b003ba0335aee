#pragma once

#include "model/compare/compare.h"
#include "model/compare/small_database.h"

#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace joinlens {

/// Runs two queries on small databases, and says whether one tells them apart. Throws `Interrupted`.
class Referee {
public:
    using Bag = std::vector<std::string>;

    Referee(Interpreter& interpreter, const ComparedQuery& first, const ComparedQuery& second);

    /// Whether a server would accept these rows, and give different results in whatever order it reads them.
    bool separates(const SmallDatabase& database);
    /// What one of the two gives. Nothing if it fails.
    std::optional<Bag> bagOn(const SmallDatabase& database, std::size_t side);
    /// The database must separate them.
    Counterexample describe(const SmallDatabase& database);

    bool hasRunBoth() const { return m_everRan; }
    /// Why a query could not be run, the last time that one could not.
    const std::string& obstacle() const { return m_obstacle; }

private:
    using Bags = std::array<Bag, 2>;

    std::optional<std::vector<Row>> result(const SmallDatabase& database, const BoundQuery& query, std::size_t side);
    std::optional<Bags> bags(const SmallDatabase& database, const BoundQuery& firstQuery,
                             const BoundQuery& secondQuery);
    bool holdsInAnyOrder(const SmallDatabase& database, const Bags& results);

    Interpreter& m_interpreter;
    std::array<const ComparedQuery*, 2> m_queries;
    std::set<std::size_t> m_floatColumns;  // Of either result.
    std::string m_obstacle;
    bool m_everRan = false;
};

}  // namespace joinlens
