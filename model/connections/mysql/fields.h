#pragma once

// The columns and cells of an answer, as ours.

#include "model/types/sql_type.h"
#include "model/types/value.h"

#include <mysql.h>

namespace joinlens::mysql {

SqlType typeOf(const MYSQL_FIELD& field);
Value valueOf(std::string_view cell, const MYSQL_FIELD& field, const SqlType& type);

}  // namespace joinlens::mysql
