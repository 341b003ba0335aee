#pragma once

#include <QJsonValue>
#include <QString>

#include <string>
#include <string_view>

namespace joinlens {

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
