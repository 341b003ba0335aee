// What is inferred of a source whose columns, key or kind the script leaves out.

#pragma once

#include "model/ksqldb/record_shapes.h"
#include "model/query/bound_script.h"

namespace joinlens::ksqldb {

/// For a source that has just been declared. It is left open where Schema Registry or three dots supply columns.
void openDeclaredSource(Table& source, const syntax::TableElements& elements, const RecordShapes& shapes);
/// For one that nothing declares. Its topic is taken to have its name.
void openUndeclaredSource(Table& source, const RecordShapes& shapes);

/// A column that is read from `SELECT *` over an open source is that source's. False if there was none.
bool passOnColumns(Catalog& catalog);
/// Which of the statement's undeclared sources are streams, and what their keys are.
void inferKindsAndKeys(const BoundStatement& statement, Catalog& catalog, const RecordShapes& shapes);

}  // namespace joinlens::ksqldb
