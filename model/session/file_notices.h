#pragma once

#include "model/session/session.h"

namespace joinlens {

constexpr const char* fileNoticeCode = "data-notice";

/// What is guessed about a file, and what is still ambiguous, depends on the types that the script declares for it.
void addFileNotices(Report& report, const Inputs& inputs, const Progress& progress);

/// The messages, by path.
std::map<std::string, std::vector<std::string>> noticesByFile(const Report& report);

/// The tables that some query of the report reads.
std::set<TableId> tablesInUse(const Report& report);

}  // namespace joinlens
