#include "model/prove/plans/ledger.h"

#include <algorithm>
#include <set>
#include <utility>

namespace joinlens::prove {

void Ledger::addStep(std::string_view rule, const Origin& about, std::string words)
{
    m_entries.emplace_back(RewriteStep{rule, about.query, about.range, std::move(words)});
}

std::vector<Ledger::Entry> Ledger::since(Mark mark) const
{
    std::vector<Entry> entries;
    std::set<std::pair<std::size_t, std::string>> seen;
    for (std::size_t i = mark; i < m_entries.size(); ++i) {
        const auto* step = std::get_if<RewriteStep>(&m_entries[i]);
        const auto identity =
            step ? std::pair(step->query, step->words) : std::pair(SIZE_MAX, std::get<std::string>(m_entries[i]));
        if (seen.insert(identity).second)
            entries.push_back(m_entries[i]);
    }
    return entries;
}

Proof Ledger::proof() const
{
    Proof proof;
    for (const Entry& entry : since(0)) {
        if (const auto* step = std::get_if<RewriteStep>(&entry))
            proof.steps.push_back(*step);
        else
            proof.assumptions.push_back(std::get<std::string>(entry));
    }
    std::ranges::stable_sort(proof.steps, {}, &RewriteStep::query);
    return proof;
}

}  // namespace joinlens::prove
