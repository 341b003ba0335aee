#pragma once

#include "model/functions/function_table.h"

namespace joinlens {

std::vector<Function> ksqldbFunctions();
void addLambdaFunctions(FunctionTable& table);

}  // namespace joinlens
