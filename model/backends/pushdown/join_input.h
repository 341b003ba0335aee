#pragma once

#include "model/backends/pushdown/step_rows.h"
#include "model/query/join_keys.h"

#include <string>
#include <vector>

namespace joinlens::pushdown {

/// One input of a join, and how its rows fare against the other.
class JoinInput {
public:
    JoinInput(const Inquiry& of, JoinId id, Side which);

    JoinInput other() const { return {inquiry, join, otherSide(side)}; }
    Step step() const { return inputStep(inquiry.query, join, side); }
    Source source() const { return inquiry.query[join].input(side); }
    const SideCounts& counts() const { return inquiry.evidence.joins.at(join).counts.side(side); }
    /// A name for a column that is added to these rows.
    std::string named(std::string_view what) const;

    Rows rows(const Wanted& wanted = {}) const;
    /// Only the columns that the condition reads, with equal rows as one. `named("alike")` says how many they are.
    Rows groups() const;
    Items conditionColumns() const;

    /// Whether a row's partners are those of its key's group, apart from what tests one input alone.
    bool goesByKeys() const;
    std::string condition() const;
    /// With the types that they are written with.
    Items keys(const Naming& naming = {}) const;
    /// Tests of these rows.
    std::string hasNullKey() const;
    std::string hasPaddedKey(const Rows& own) const;
    /// Whether a NULL key leaves it without a partner.
    std::string missesForNull() const;

    // These take rows of this input.
    Rows matched(const Rows& own) const;
    Rows unmatched(const Rows& own) const;
    /// Adds the column `named("partners")`.
    Rows withPartners(const Rows& own) const;

    const Inquiry& inquiry;
    JoinId join;
    Side side;
    JoinTerms terms;

private:
    Rows tested(Partner wanted, const Rows& own) const;
};

/// Whether values that GROUP BY takes for one are the same to the equality, and the other way round.
bool groupsAsItCompares(const BoundQuery& query, const JoinKey& key);

}  // namespace joinlens::pushdown
