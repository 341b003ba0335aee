#pragma once

#include "model/data/column_hints.h"
#include "model/evaluate/engine.h"
#include "model/nulls/outcomes.h"

namespace joinlens {

/// Folds constants with the same SQL that running the query would use.
class SqliteFolder final : public ConstantFolder {
public:
    explicit SqliteFolder(Engine& engine) : m_engine(engine) {}

    std::optional<Value> fold(const BoundQuery& query, ExprId id, const std::vector<Value>& operands) override;

private:
    Engine& m_engine;
};

ConstantReader constantReader(Engine& engine);

}  // namespace joinlens
