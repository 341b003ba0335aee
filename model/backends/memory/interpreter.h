#pragma once

#include "model/backends/memory/sqlite_host.h"
#include "model/nulls/outcomes.h"
#include "model/query/column_hints.h"

namespace joinlens {

/// Folds constants with the same SQL that running the query would use.
class SqliteFolder final : public ConstantFolder {
public:
    explicit SqliteFolder(SqliteHost& sqlite) : m_sqlite(sqlite) {}

    std::optional<Value> fold(const BoundQuery& query, ExprId id, const std::vector<Value>& operands) override;

private:
    SqliteHost& m_sqlite;
};

ConstantReader constantReader(SqliteHost& sqlite);

}  // namespace joinlens
