// Going through a file, gzipped or not, without holding it. These throw `FileError`.

#pragma once

#include "model/base/progress.h"

#include <string_view>

namespace joinlens {

bool isGzipped(const std::string& path);
/// For as long as `visit` gives true.
void forEachBlock(const std::string& path, const Progress& progress,
                  const std::function<bool(std::string_view bytes)>& visit);
/// A gzipped file is read to its end, which shows whether it is whole. DuckDB would not notice that it is cut off.
std::size_t unpackedSize(const std::string& path, const Progress& progress);
bool unpacksToMoreThan(const std::string& path, std::size_t bytes, const Progress& progress);

}  // namespace joinlens
