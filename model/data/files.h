#pragma once

#include "model/data/progress.h"

#include <string_view>
#include <vector>

namespace joinlens {

enum class Encoding { Utf8, Utf8WithBom, Utf16LittleEndian, Utf16BigEndian, Windows1252 };

std::string_view encodingName(Encoding encoding);
/// By its byte order mark or its pattern of zero bytes; else UTF-8 if it is valid as that; else Windows-1252.
Encoding detectEncoding(std::string_view bytes);
/// To UTF-8 without a byte order mark.
std::string decode(std::string bytes, Encoding encoding);
/// Nothing if the encoding lacks one of the characters.
std::optional<std::string> encode(std::string_view text, Encoding encoding);

/// `-` is standard input. These throw `FileError`.
std::string readFile(const std::string& path, std::size_t mostBytes = SIZE_MAX);
std::string readTextFile(const std::string& path);
/// Atomic: a failure leaves the old file whole.
void writeFile(const std::string& path, std::string_view bytes);

/// The files below a folder that end in one of the suffixes, in order of name; or the path itself if it is no folder.
std::vector<std::string> filesAt(const std::string& path, const std::vector<std::string>& suffixes, bool recursive);
/// Changes when the file does.
std::string fileStamp(const std::string& path);
std::string fileName(const std::string& path);
std::string fileStem(const std::string& path);
/// In lower case, without the dot.
std::string fileSuffix(const std::string& path);

}  // namespace joinlens
