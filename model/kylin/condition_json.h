#pragma once

#include <QJsonValue>

#include <functional>
#include <string>

namespace joinlens::kylin {

/// Gives the SQL for `ALIAS.COLUMN`.
using ColumnSpeller = std::function<std::string(const std::string&)>;

/// The non-equi part of a join in a model's JSON, as SQL. Empty if it has none.
std::string nonEquiSql(const QJsonValue& join, const ColumnSpeller& column);

}  // namespace joinlens::kylin
