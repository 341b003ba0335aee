#pragma once

#include "model/query/bound_query.h"

namespace joinlens {

/// The type in one spelling, such as `BIGINT` or `ARRAY<STRING>`. Empty if it is not known.
std::string exactType(const BoundQuery& query, const Catalog& catalog, ExprId id);
std::string exactType(const TableColumn& column);

/// The type of an ARRAY's elements, or of a MAP's values.
std::string elementType(std::string_view type);
/// The names and types of a STRUCT's fields.
std::vector<std::pair<std::string, std::string>> fieldsOf(std::string_view type);

}  // namespace joinlens
