#pragma once

#include "model/types/convert.h"

#include <QJsonValue>

namespace joinlens {

// Arrays, maps and structs are stored as compact JSON text with sorted names, so that equal ones have equal text.

QJsonValue toJson(ValueView value, const SqlType& type);
Value fromJson(const QJsonValue& json);

/// Any JSON value, also a bare one. Undefined if the text is not JSON.
QJsonValue parseJson(std::string_view text);
/// On one line.
std::string jsonText(const QJsonValue& json);
/// An object or an array. Throws `FileError` with the line and the cause.
QJsonValue parseJsonFile(std::string_view text, const std::string& path);

inline QString qs(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// Empty for what is no string.
inline std::string stringOf(const QJsonValue& json)
{
    return json.toString().toStdString();
}

}  // namespace joinlens
