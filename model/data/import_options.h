#pragma once

#include "model/data/files.h"
#include "model/types/convert.h"

#include <map>

namespace joinlens {

enum class DateOrder { DayFirst, MonthFirst };

/// How to read a delimited file or a workbook. What is not set is detected.
struct ImportOptions {
    std::optional<Encoding> encoding;
    std::optional<char> separator;
    std::optional<std::size_t> headerLine;  // Counted from 1; 0 if there is no header.
    std::optional<char> decimalMark;
    std::optional<DateOrder> dateOrder;
    bool emptyIsNull = true;
    std::map<std::string, SqlType> types;  // By column name.

    bool operator==(const ImportOptions&) const = default;
};

struct DataFile {
    std::string path;
    std::string name = {};  // For its table, instead of the file's name.
    ImportOptions options = {};

    bool operator==(const DataFile&) const = default;
};

/// A file can be read in more than one way, and an option must say which.
class AmbiguousFile : public FileError {
public:
    using FileError::FileError;
};

}  // namespace joinlens
