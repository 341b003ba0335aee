#pragma once

#include "model/prove/plans/algebra.h"
#include "model/prove/proof.h"

#include <string>
#include <variant>
#include <vector>

namespace joinlens::prove {

/// What a proof has done and relied on so far. What a failed attempt added is taken back.
class Ledger {
public:
    using Entry = std::variant<RewriteStep, std::string>;
    using Mark = std::size_t;

    void assume(std::string assumption) { m_entries.emplace_back(std::move(assumption)); }
    void addStep(std::string_view rule, const Origin& about, std::string words);

    Mark mark() const { return m_entries.size(); }
    void backTo(Mark mark) { m_entries.resize(mark); }
    std::vector<Entry> since(Mark mark) const;
    void addAll(const std::vector<Entry>& entries) { append(m_entries, entries); }

    /// Calls `attempt`, and keeps what it added only if its result is true.
    template <typename Attempt>
    auto keptIf(const Attempt& attempt)
    {
        const Mark before = mark();
        auto result = attempt();
        if (!result)
            backTo(before);
        return result;
    }

    /// Without repeats, and with the first query's steps first.
    Proof proof() const;

private:
    std::vector<Entry> m_entries;
};

}  // namespace joinlens::prove
