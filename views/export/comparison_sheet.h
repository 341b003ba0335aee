#pragma once

#include "model/session/comparisons.h"
#include "views/export/export_options.h"

#include <string>

namespace joinlens {

/// Two queries before and after: the verdict, their SQL, trees and results side by side, and the rows that differ.
/// Of the options it takes the title, the values, the footer, the paper and the theme. Throws `SqlError` if a script
/// has errors.
Picture comparisonSheetOf(const ScriptComparison& compared, const ExportOptions& options);

/// Throws `FileError` unless the path ends in .svg, .png or .pdf.
void checkComparisonPath(const std::string& path);
/// Returns what the user should know about the file, if anything. Throws what those two do, and `FileError`.
std::string exportComparison(const ScriptComparison& compared, const ExportOptions& options, const std::string& path);

}  // namespace joinlens
