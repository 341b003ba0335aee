#include "model/backends/pushdown/onward.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens::pushdown {

Onward::Onward(const Inquiry& inquiry, Source start)
    : m_inquiry(inquiry), m_steps(passagesFrom(inquiry.query, stepOf(start)))
{
    const BoundQuery& query = inquiry.query;
    const auto drops = [&inquiry](const Passage& passage) { return mayDropRows(inquiry.evidence, passage); };
    const auto cannotBeFollowed = [&](const Passage& passage) {
        const auto* join = std::get_if<JoinId>(&passage.to);
        if (!join)
            return !isBeforeGrouping(query, passage.to) || !inquiry.evidence.rowsAt(passage.to);
        return query[*join].matching != Matching::Pairs || !inquiry.evidence.rowsAt(*join);
    };
    const auto end = std::ranges::find_if(m_steps, cannotBeFollowed);
    if (const auto later = std::find_if(end, m_steps.end(), drops); later != m_steps.end())
        m_unfollowed = later->to;
    m_steps.erase(end, m_steps.end());
    while (!m_steps.empty() && !drops(m_steps.back()))
        m_steps.pop_back();
}

std::optional<Step> Onward::droppedBy(Count reached) const
{
    return reached < m_steps.size() ? std::optional(m_steps[reached].to) : std::nullopt;
}

std::string Onward::fateText(Count reached) const
{
    if (const std::optional<Step> step = droppedBy(reached))
        return "dropped by " + stepName(m_inquiry.query, *step);
    return m_unfollowed ? "reaches " + stepName(m_inquiry.query, *m_unfollowed) : "kept";
}

// Each later join is made an outer one, so that a row which it would drop goes on, and shows where.
Rows Onward::withReach(const Rows& rows) const
{
    const BoundQuery& query = m_inquiry.query;
    if (m_steps.empty())
        return rows.with({{reach, "0"}});
    const bool repeats =
        std::ranges::any_of(m_steps, [this](const Passage& step) { return mayRepeatRows(m_inquiry.evidence, step); });
    Rows copies = repeats ? rows.with({{"followed", rowNumber()}}) : rows;
    std::string branches;
    for (std::size_t i = 0; i < m_steps.size(); ++i) {
        std::string passes;
        if (const auto* join = std::get_if<JoinId>(&m_steps[i].to)) {
            const Source other = query[*join].input(otherSide(sideOf(query, m_steps[i])));
            copies = copies.join("LEFT JOIN", rowsAt(m_inquiry, stepOf(other), {.mayBeWeighted = true}),
                                 m_inquiry.text.condition(query[*join].terms));
            passes = presenceOf(query, other);
        } else {
            passes = m_inquiry.text.condition(stageAt(query, m_steps[i].to).value().terms);
        }
        if (mayDropRows(m_inquiry.evidence, m_steps[i]))
            branches += fmt::format(" WHEN {} = 0 THEN {}", flagOf(passes), i);
    }
    Items items = rows.columns;
    items.push_back({reach, fmt::format("CASE{} ELSE {} END", branches, m_steps.size())});
    if (repeats)
        items.push_back({"followed"});
    Rows furthest = copies.only(items);
    furthest.weight = rows.weight;
    return repeats ? furthest.with({{"by_reach", rowNumber({"followed"}, {std::string(reach) + " DESC"})}})
                         .where("by_reach = 1")
                   : furthest;
}

}  // namespace joinlens::pushdown
