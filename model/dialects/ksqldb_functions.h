#pragma once

#include "model/functions/function.h"

namespace joinlens {

std::vector<Function> ksqldbFunctions();

}  // namespace joinlens
