#pragma once

#include "app/cli/arguments.h"
#include "model/present/output.h"
#include "model/project/document_file.h"

#include <ostream>

namespace joinlens {

/// Where --line ends, or else the script.
int endOfChosenLine(const CommandLine& arguments, const std::string& script);
/// The workspace's, with those of the command line over them.
ExportOptions exportOptionsFor(const CommandLine& arguments, const DocumentFile& document);
/// Throws `FileError`, `SqlError` and `UsageError`.
void exportDiagram(const CommandLine& arguments, const SharedReport& report, const DocumentFile& document,
                   const OutputOptions& output, std::ostream& errors);

}  // namespace joinlens
