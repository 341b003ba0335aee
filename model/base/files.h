#pragma once

#include "model/base/encoding.h"
#include "model/base/progress.h"

#include <string_view>
#include <vector>

namespace joinlens {

/// `-` is standard input. These throw `FileError`.
std::string readFile(const std::string& path, std::size_t mostBytes = SIZE_MAX);
std::string readTextFile(const std::string& path);
/// What a gzipped file holds; any other file as it is.
std::string readUnpacked(const std::string& path, const Progress& progress, std::size_t mostBytes = SIZE_MAX);
/// Atomic: a failure leaves the old file whole.
void writeFile(const std::string& path, std::string_view bytes);

/// The files below a folder that end in one of the suffixes, in order of name; or the path itself if it is no folder.
std::vector<std::string> filesAt(const std::string& path, const std::vector<std::string>& suffixes, bool recursive);
bool fileExists(const std::string& path);
/// Changes when the file does.
std::string fileStamp(const std::string& path);
std::string fileName(const std::string& path);
std::string fileStem(const std::string& path);
/// In lower case, without the dot.
std::string fileSuffix(const std::string& path);

}  // namespace joinlens
