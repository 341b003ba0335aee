#pragma once

#include "model/kylin/contexts.h"

namespace joinlens::kylin {

/// Each filter that makes a table non-null, followed by the joins that it frees; then those that INNER joins free.
std::vector<RewriteStep> rewriteOf(const BoundQuery& query, const Context& context);

/// Notes where the context rests on Kylin's fork of Calcite, or where Kylin's documentation says otherwise.
void addDoubts(const BoundQuery& query, const std::vector<ExprId>& filters, Context& context);

}  // namespace joinlens::kylin
