#include "model/backends/pushdown/blame.h"

#include "model/backends/pushdown/miss_causes.h"
#include "model/query/walk.h"
#include "model/run/afterlife.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens::pushdown {

namespace {

// A term on one input alone is a filter, wherever it is written.
bool onlyFiltersBesideKeys(const JoinInput& input)
{
    return !input.terms.keys.empty() && input.terms.other.empty()
           && input.inquiry.query[input.join].terms.size() > input.terms.keys.size();
}

/// The way of the other input's keys.
struct Upstream {
    Origins origins = {};
    std::vector<Passage> drops = {};
    bool mayHideRows = false;  // They may have been left out where we cannot look.
};

Upstream upstreamOf(const JoinInput& input)
{
    const BoundQuery& query = input.inquiry.query;
    const JoinInput other = input.other();
    if (input.terms.keys.empty() || !mayLeaveRowsOut(query, other.source()))
        return {};
    const std::vector<ColumnRef> columns = keyColumnsOf(query, input.terms.keys, other.side);
    if (columns.empty())
        return {.mayHideRows = true};
    Upstream upstream{originsOf(query, columns[0].relation, columns, Descent::ThroughGroups)};
    upstream.drops = passagesAlong(query, upstream.origins, stepOf(other.source()));
    std::erase_if(upstream.drops,
                  [&input](const Passage& passage) { return !mayDropRows(input.inquiry.evidence, passage); });
    upstream.mayHideRows = mayLeaveRowsOut(query, upstream.origins.back().relation);
    return upstream;
}

// So that the later tests can be put to them.
Rows paddedFor(const Inquiry& inquiry, const Afterlife& later, Rows rows)
{
    const Items own = rows.columns;
    for (const RelationId relation : later.padded) {
        const auto readsIt = [&](ExprId test) { return contains(relationsIn(inquiry.query, test), relation); };
        if (std::ranges::any_of(later.tests, readsIt))
            rows = rows.paddedWith(rowsAt(inquiry, relation));
    }
    rows.columns = own;
    return rows;
}

enum class Unwanted { Blamed, SetApart };

class Blamer {
public:
    // Each level repeats the statements of those beneath it.
    static constexpr int deepest = 2;

    Blamer(const JoinInput& input, int depth, Unwanted unwanted)
        : m_input(input), m_query(input.inquiry.query), m_depth(depth), m_unwanted(unwanted),
          m_upstream(upstreamOf(input))
    {
    }

    Rows blamed(const Wanted& wanted) &&
    {
        const auto own = static_cast<int>(m_input.join);
        m_rows = withCauses(m_input, m_input.unmatched(m_input.rows(wanted)), NearMisses::Ignored);
        add(hasCause(m_input, MissCause::OtherCondition),
            std::to_string(onlyFiltersBesideKeys(m_input) ? filteredBlame : own));
        add(hasCause(m_input, MissCause::Null) + " OR " + hasCause(m_input, MissCause::Padded), std::to_string(own));
        const int ifNeverThere = m_upstream.mayHideRows ? unknownBlame : own;
        int otherwise = ifNeverThere;
        if (!m_upstream.drops.empty()) {
            const std::size_t level = m_upstream.origins.size() - 1;
            add(lookUp(rowsAt(m_input.inquiry, m_upstream.origins[level].relation, wantedAt(level)), level, "1")
                    + " IS NULL",
                std::to_string(ifNeverThere));
            std::for_each(m_upstream.drops.rbegin(), m_upstream.drops.rend(),
                          [this](const Passage& drop) { addJoin(drop); });
            const auto isFilter = [](const Passage& drop) { return std::holds_alternative<StageId>(drop.to); };
            otherwise = std::ranges::any_of(m_upstream.drops, isFilter) ? filteredBlame : unknownBlame;
        }
        const std::string blame = fmt::format("CASE{} ELSE {} END", m_branches, otherwise);
        const Afterlife later = afterlifeOf(m_query, m_input.join, m_input.side);
        if (m_unwanted == Unwanted::Blamed || later.tests.empty())
            return m_rows.with({{m_input.named("blame"), blame}});
        const std::string first = m_input.named("cause");
        return paddedFor(m_input.inquiry, later, m_rows.with({{first, blame}}))
            .with({{m_input.named("blame"),
                    fmt::format("CASE WHEN {0} = {1} AND {2} = 0 THEN {3} ELSE {0} END", first, own,
                                flagOf(m_input.inquiry.text.condition(later.tests)), unwantedBlame)}});
    }

private:
    void add(const std::string& test, const std::string& blame)
    {
        m_branches += fmt::format("\nWHEN {} THEN {}", test, blame);
    }

    Wanted wantedAt(std::size_t level) const
    {
        const std::vector<ColumnRef>& columns = m_upstream.origins[level].columns;
        return {.columns = {columns.begin(), columns.end()}, .mayBeWeighted = true};
    }

    /// Gives the column that has the least value among the earlier rows with the row's key.
    std::string lookUp(const Rows& earlier, std::size_t level, const std::string& value)
    {
        const std::string name = m_input.named(fmt::format("earlier{}", m_lookups++));
        Items keys = groupableKeys(m_input.other(), namingAt(m_input.inquiry, m_upstream.origins, level));
        Items groups;
        for (Item& key : keys) {
            key.name = fmt::format("{}_key{}", name, groups.size());
            groups.push_back({key.name});
        }
        const std::string groupBy = clauseOf("GROUP BY", namesOf(groups));
        keys.push_back({name, value});
        groups.push_back({name, "MIN(" + name + ")"});
        const Rows lookup = earlier.only(keys).only(groups, groupBy);
        m_rows = m_rows.join("LEFT JOIN", lookup, equalAsGrouped(groupableKeys(m_input), lookup.columns));
        return name;
    }

    void addJoin(const Passage& drop)
    {
        const auto* join = std::get_if<JoinId>(&drop.to);
        if (!join || !m_input.inquiry.evidence.joins.contains(*join) || m_query[*join].matching != Matching::Pairs)
            return;
        const auto isThere = [&](const OriginLevel& level) {
            return m_query[level.relation].owner == m_query[*join].owner;
        };
        const std::size_t level = std::ranges::find_if(m_upstream.origins, isThere) - m_upstream.origins.begin();
        const JoinInput earlier(m_input.inquiry, *join, sideOf(m_query, drop));
        std::string blame;
        const bool mayBeUnwanted =
            m_unwanted == Unwanted::SetApart && !afterlifeOf(m_query, *join, earlier.side).tests.empty();
        if ((isToBlameForAll(earlier) && !mayBeUnwanted) || m_depth == deepest) {
            blame = lookUp(earlier.unmatched(earlier.rows(wantedAt(level))), level,
                           std::to_string(isToBlameForAll(earlier) ? static_cast<int>(*join) : unknownBlame));
        } else {
            blame =
                lookUp(Blamer(earlier, m_depth + 1, m_unwanted).blamed(wantedAt(level)), level, earlier.named("blame"));
        }
        add(blame + " IS NOT NULL", blame);
    }

    const JoinInput& m_input;
    const BoundQuery& m_query;
    int m_depth;
    Unwanted m_unwanted;
    Upstream m_upstream;
    Rows m_rows;
    std::string m_branches;
    int m_lookups = 0;
};

}  // namespace

bool isToBlameForAll(const JoinInput& input)
{
    const Upstream upstream = upstreamOf(input);
    return !onlyFiltersBesideKeys(input) && upstream.drops.empty() && !upstream.mayHideRows;
}

Rows blamedRows(const JoinInput& input, const Wanted& wanted)
{
    return Blamer(input, 0, Unwanted::Blamed).blamed(wanted);
}

Rows blamedOrUnwantedRows(const JoinInput& input, const Wanted& wanted)
{
    return Blamer(input, 0, Unwanted::SetApart).blamed(wanted);
}

Rows lostRows(const JoinInput& input, const Wanted& wanted)
{
    const Inquiry& inquiry = input.inquiry;
    const Afterlife later = afterlifeOf(inquiry.query, input.join, input.side);
    Rows rows = blamedRows(input, wanted)
                    .where(fmt::format("{} = {}", input.named("blame"), indexOf(input.join)))
                    .where(fmt::format("NOT ({} OR {})", hasCause(input, MissCause::Padded),
                                       hasCause(input, MissCause::OtherCondition)));
    return later.tests.empty() ? rows : paddedFor(inquiry, later, rows).where(inquiry.text.condition(later.tests));
}

}  // namespace joinlens::pushdown
