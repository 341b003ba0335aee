#pragma once

#include "model/base/json.h"
#include "model/types/convert.h"

#include <QJsonValue>

namespace joinlens {

// Arrays, maps and structs are stored as compact JSON text with sorted names, so that equal ones have equal text.

QJsonValue toJson(ValueView value, const SqlType& type);
Value fromJson(const QJsonValue& json);

}  // namespace joinlens
