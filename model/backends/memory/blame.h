#pragma once

#include "model/backends/memory/key_misses.h"
#include "model/backends/memory/routes.h"

#include <map>
#include <utility>
#include <vector>

namespace joinlens {

/// The first cause of a row's having no partner.
struct Blame {
    enum class Kind : std::uint8_t {
        Missing,   // At `join`, a key is NULL or was never on the other side.
        Filtered,  // A filter removed the partner.
        Unknown,
    };

    Kind kind = Kind::Missing;
    JoinId join{};
    bool wanted = true;  // If not, a later test would drop the row even if that join kept it.
};

/// Looks for the keys that a join misses among the rows that never got to it.
class Blamer {
public:
    Blamer(Evaluator& evaluator, const QueryRun& run, const std::map<JoinId, JoinMisses>& misses)
        : m_evaluator(evaluator), m_query(evaluator.query()), m_run(run), m_misses(misses)
    {
    }

    /// For each row of that input; of no meaning for one that has a partner.
    const std::vector<Blame>& of(JoinId join, Side side);

private:
    void markUnwanted(JoinId join, Side side, std::vector<Blame>& blames);
    void lookUpstream(JoinId join, Side side, const RowNumbers& rows, std::vector<Blame>& blames);

    Evaluator& m_evaluator;
    const BoundQuery& m_query;
    const QueryRun& m_run;
    const std::map<JoinId, JoinMisses>& m_misses;
    std::map<std::pair<JoinId, Side>, std::vector<Blame>> m_known;
};

}  // namespace joinlens
