#pragma once

#include "model/types/sql_type.h"

#include <QJsonValue>

#include <map>
#include <string>

namespace joinlens::ksqldb {

/// The types that fit all records of a topic. They are marked as guessed, and an object's is a struct.
struct RecordShape {
    SqlType key = {};
    SqlType value = {};

    void widenFor(const QJsonValue& recordKey, const QJsonValue& recordValue);
};

using RecordShapes = std::map<std::string, RecordShape>;  // By topic.

}  // namespace joinlens::ksqldb
