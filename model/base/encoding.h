#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace joinlens {

struct Encoding {
    std::string name = "UTF-8";  // One that `encodingNamed` gives.
    bool byteOrderMark = false;  // Whether one is written.

    static Encoding windows1252() { return {"windows-1252"}; }
    bool isUnicode() const { return name.starts_with("UTF-"); }
    bool operator==(const Encoding&) const = default;
};

/// By any name that ICU has for it.
std::optional<Encoding> encodingNamed(const std::string& name);
/// Those that have an IANA name, in order.
const std::vector<std::string>& encodingNames();

/// UTF-16 by its byte order mark or its pattern of zero bytes; else UTF-8 if it is valid as that; else `otherwise`.
Encoding detectEncoding(std::string_view bytes, const Encoding& otherwise = Encoding::windows1252());
/// To UTF-8 without a byte order mark. Bytes that mean nothing become `replacementCharacter`.
std::string decode(std::string bytes, const Encoding& encoding);
constexpr std::string_view replacementCharacter = "\uFFFD";
/// Nothing if the encoding lacks one of the characters.
std::optional<std::string> encode(std::string_view text, const Encoding& encoding);

}  // namespace joinlens
