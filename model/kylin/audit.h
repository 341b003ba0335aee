#pragma once

#include "model/backends/memory/interpreter.h"
#include "model/kylin/on_model.h"
#include "model/run/backend.h"

namespace joinlens::kylin {

/// The user's own rows, against which the models' declarations are checked.
struct OwnData {
    Backend* backend = nullptr;     // Null if nothing was run.
    std::set<TableId> tables = {};  // Those that have such rows.
};

/// Says whether a script's queries give the same results on the joins of a model. Throws `Interrupted`.
class Auditor {
public:
    Auditor(Interpreter& interpreter, const BoundScript& script, std::span<const Model> models, OwnData data)
        : m_interpreter(interpreter), m_script(script), m_models(models), m_data(std::move(data))
    {
    }

    Interpreter& interpreter() const { return m_interpreter; }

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
    Prepared prepare(const Model& model, bool expand);
    bool hasOwnRows(const Relation& table) const;
    SharedRun runOf(BoundQuery query, Source from) const;
    std::string refutation(const BoundModel& bound, const JoinGraph& graph, int index);

    Interpreter& m_interpreter;
    const BoundScript& m_script;
    std::span<const Model> m_models;
    OwnData m_data;
    std::map<std::pair<std::size_t, bool>, Prepared> m_prepared;
    // Many models agree on the joins that one context uses.
    const Context* m_lastContext = nullptr;
    std::unordered_map<std::string, Comparison> m_settled;
};

}  // namespace joinlens::kylin
