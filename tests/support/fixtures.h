#pragma once

#include "model/present/grid.h"
#include "model/session/session.h"

#include <QString>

namespace joinlens::test {

/// Through analysis, evaluation and the vetting of fixes, as `joinlens run` goes.
Report run(const Request& request);
Comparison compare(const std::string& first, const std::string& second);

/// "(1, 'a') (2, NULL)"
QString rowsText(const Grid& grid, bool sorted = true);
QString rowsText(const SharedTable& table);
/// The codes of one severity, with commas between; "none" if there are none.
QString codes(const Report& report, Severity severity);

/// A path in a folder that is removed when the test ends.
std::string scratchPath(const std::string& name);
std::string scratchFile(const std::string& name, std::string_view content);
std::string scratchDatabase(const std::string& name, const std::string& sql);
/// What SQLite itself gives for the script's last statement.
SharedTable sqliteRows(const std::string& setup, const std::string& query);

inline QString qstr(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

}  // namespace joinlens::test
