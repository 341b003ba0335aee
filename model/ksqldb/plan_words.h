#pragma once

#include "model/session/report.h"

namespace joinlens {

// ksqlDB's plan in words, for the tree and the Why panel.

/// Null unless the query has a ksqlDB plan.
const ksqldb::JoinStep* ksqldbStep(const QueryReport& report, JoinId join);
/// "stream-table"
std::string_view stepKind(const ksqldb::JoinStep& step);
std::string sourceKeyText(const Table& source);
std::string recordKeyText(const QueryReport& report, const ksqldb::JoinStep& step);
/// Why it has that key, and why its inputs are repartitioned.
std::vector<std::string> recordKeyReasons(const QueryReport& report, const ksqldb::JoinStep& step);
std::vector<std::string> repartitionTexts(const QueryReport& report, const ksqldb::JoinStep& step);
std::vector<std::string> resultSchemaLines(const QueryReport& report);

}  // namespace joinlens
