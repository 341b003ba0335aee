#pragma once

// JSON as text. Qt checks it and decodes its strings, but Qt's values would lose long numbers and the order of keys.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace joinlens {

struct JsonMember {
    std::string key;  // Empty in an array.
    std::string_view json;
};

bool isValidJson(std::string_view text);
inline bool isJsonObject(std::string_view json)
{
    return json.starts_with('{');
}
inline bool isJsonArray(std::string_view json)
{
    return json.starts_with('[');
}

// These take valid JSON, without spaces around it.
/// Of an object or an array, in order; none for anything else.
std::vector<JsonMember> jsonMembers(std::string_view json);
/// The content of a string, and the text of any other value.
std::string jsonScalarText(std::string_view json);
/// As JSONB holds it: keys once each and sorted, numbers without exponents, and one space after each separator.
std::string normalisedJson(std::string_view json);

std::string jsonString(std::string_view text);

}  // namespace joinlens
