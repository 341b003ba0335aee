#pragma once

#include "model/session/comparisons.h"
#include "model/session/session.h"

#include <QString>

namespace joinlens::test {

/// As `joinlens run` goes.
Report run(const DocumentContent& content);
Comparison compare(const std::string& first, const std::string& second);

/// "(1, 'a') (2, NULL)"
QString rowsText(const Grid& grid, bool sorted = true);
QString rowsText(const Listing& rows, bool sorted = true);
/// The codes of one severity, with commas between; "none" if there are none.
QString codes(const Report& report, Severity severity);

/// A path in a folder that is removed when the test ends.
std::string scratchPath(const std::string& name);
std::string scratchFile(const std::string& name, std::string_view content);
std::string scratchDatabase(const std::string& name, const std::string& sql);
/// What SQLite itself gives for the query, as `rowsText` has it. Without a path, on an empty database.
QString sqliteRows(const std::string& setup, const std::string& query, const std::string& path = "");

inline QString qstr(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

}  // namespace joinlens::test
