// Each has a file of its own in this folder.

#pragma once

#include "model/import/file_formats.h"

#include <vector>

namespace joinlens {

DataFormat delimitedFormat();
DataFormat dumpFormat();
DataFormat workbookFormat();
DataFormat sqliteFormat();
DataFormat parquetFormat();
DataFormat jsonLinesFormat();

/// From the plainest to the most particular. The last is asked first whether it takes a file.
inline const std::vector<DataFormat>& dataFormats()
{
    static const std::vector<DataFormat> all{
        delimitedFormat(), dumpFormat(), workbookFormat(), sqliteFormat(), parquetFormat(), jsonLinesFormat(),
    };
    return all;
}

}  // namespace joinlens
