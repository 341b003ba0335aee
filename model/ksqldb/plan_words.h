// ksqlDB's plan in words, for the tree, the Why panel and JSON.

#pragma once

#include "model/base/tone.h"
#include "model/ksqldb/report.h"

#include <string>
#include <string_view>
#include <vector>

namespace joinlens::ksqldb {

/// "stream-table"
std::string_view stepKind(const JoinStep& step);
std::string recordKeyText(const QueryPart& part, const JoinStep& step);
/// Why it has that key, and why its inputs are repartitioned.
std::vector<std::string> recordKeyReasons(const QueryPart& part, const JoinStep& step);
std::vector<std::string> repartitionTexts(const QueryPart& part, const JoinStep& step);
bool isRepartitioned(const JoinStep& step, Side side);
/// "key: ID, windowed"
std::string sourceKeyText(const Table& source);
/// "repartitioned for GROUP BY". Empty if the result keeps the key that the joins give it.
std::string resultRepartitionText(const QueryPart& part);

Remarks remarksOnSource(const Table& source);
Remarks remarksOnJoin(const QueryPart& part, JoinId join);
Remarks remarksOnResult(const QueryPart& part);

}  // namespace joinlens::ksqldb
