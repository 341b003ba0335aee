#pragma once

#include "model/base/progress.h"

#include <vector>

namespace joinlens {

enum class DataFormat { Delimited, Workbook, Sqlite, Dump };

/// Whether it leaves anything to be guessed.
inline bool hasOptions(DataFormat format)
{
    return format == DataFormat::Delimited || format == DataFormat::Workbook;
}

/// By the file's first bytes and its name. Throws `FileError`, which names the format if it is a well-known other one.
DataFormat formatOf(const std::string& path);
/// Whether it says of itself that it is a dump. False if it cannot be read.
bool isDumpFile(const std::string& path);
/// Of the files in a folder that count as data.
const std::vector<std::string>& dataSuffixes();
/// What a file's one table is called: "Order lines (2).csv.gz" gives Order_lines_2.
std::string tableNameOfFile(const std::string& path);
/// A name that can be typed without quotes.
std::string plainName(const std::string& name);

}  // namespace joinlens
