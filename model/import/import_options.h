#pragma once

#include "model/base/files.h"
#include "model/types/convert.h"

#include <map>

namespace joinlens {

enum class DateOrder { DayFirst, MonthFirst };

/// Whether a quote at the start of a cell encloses it.
enum class Quoting { Always, Never };

/// How to read a delimited file or a workbook. What is not set is detected.
struct ImportOptions {
    std::optional<Encoding> encoding;
    std::optional<char> separator;
    std::optional<Quoting> quoting;
    std::optional<std::size_t> headerLine;  // Counted from 1; 0 if there is no header.
    std::optional<char> decimalMark;
    std::optional<DateOrder> dateOrder;
    bool emptyIsNull = true;
    bool keepAll = false;                  // Below the header, no row is skipped and no space is trimmed.
    std::map<std::string, SqlType> types;  // By column name.

    bool operator==(const ImportOptions&) const = default;
};

struct DataFile {
    std::string path;
    std::string name = {};  // For its table, instead of the file's name.
    ImportOptions options = {};
    bool schemaOnly = false;  // A script or a dump, of which only the declarations count.

    bool operator==(const DataFile&) const = default;
};

}  // namespace joinlens
