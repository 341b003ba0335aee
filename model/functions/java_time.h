#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace joinlens {

// Java's date patterns, such as yyyy-MM-dd'T'HH:mm:ss.SSSX, on milliseconds since 1970.
// Both throw `ValueError` for an unknown zone or pattern letter.

std::string formatJavaTime(std::int64_t millis, std::string_view pattern, std::string_view zone);
std::optional<std::int64_t> parseJavaTime(std::string_view text, std::string_view pattern, std::string_view zone);

}  // namespace joinlens
