#pragma once

#include "model/types/sql_type.h"

namespace joinlens::ksqldb {

/// As ksqlDB spells it. Empty if any part of it is not known exactly.
std::string nameOfType(const SqlType& type);

}  // namespace joinlens::ksqldb
