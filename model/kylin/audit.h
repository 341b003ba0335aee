#pragma once

#include "model/backends/memory/evaluator.h"
#include "model/kylin/on_model.h"

namespace joinlens::kylin {

/// Says whether a script's queries give the same results on the joins of a model. Throws `Interrupted`.
class Auditor {
public:
    /// Gives the user's own rows of a table; null if there are none.
    using Data = std::function<SharedTable(TableId)>;

    Auditor(SqliteHost& engine, const BoundScript& script, std::span<const Model> models, Data data)
        : m_engine(engine), m_script(script), m_models(models), m_data(std::move(data))
    {
    }

    /// The match must map every table of the context.
    std::shared_ptr<const Audit> audit(const BoundQuery& query, const Context& context, const Match& match,
                                       Effort effort);

private:
    /// A bound model whose catalog has the keys that it declares and that the data does not break.
    struct Prepared {
        BoundModel bound;
        std::vector<bool> toOne;           // For each join.
        std::vector<std::string> refuted;  // For each join: how the data breaks its declaration, if it does.
    };

    const Prepared& prepared(std::size_t model, bool expand);
    std::string refutation(const BoundModel& bound, const JoinGraph& graph, int index);

    SqliteHost& m_engine;
    const BoundScript& m_script;
    std::span<const Model> m_models;
    Data m_data;
    std::map<std::pair<std::size_t, bool>, Prepared> m_prepared;
    // Many models agree on the joins that one context uses.
    const Context* m_lastContext = nullptr;
    std::unordered_map<std::string, Comparison> m_settled;
};

}  // namespace joinlens::kylin
