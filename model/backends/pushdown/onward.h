#pragma once

#include "model/backends/pushdown/step_rows.h"

#include <optional>
#include <string>
#include <vector>

namespace joinlens::pushdown {

/// What becomes of the rows at a table or a join, through the later joins and the WHERE of their block.
class Onward {
public:
    /// The column with the number of `steps` that the row's furthest copy gets through.
    static constexpr const char* reach = "reach";

    Onward(const Inquiry& inquiry, Source start);

    /// The steps that are followed. After the last that drops any rows there is nothing to follow.
    const std::vector<Passage>& steps() const { return m_steps; }
    std::optional<Step> droppedBy(Count reached) const;
    /// "kept", "dropped by WHERE o.paid"
    std::string fateText(Count reached) const;

    /// Adds `reach` to some of the rows at the start.
    Rows withReach(const Rows& rows) const;

private:
    const Inquiry& m_inquiry;
    std::vector<Passage> m_steps;
    std::optional<Step> m_unfollowed;  // A later step that may drop rows too.
};

}  // namespace joinlens::pushdown
