// As `Run` has them.

#pragma once

#include "model/backends/pushdown/join_input.h"

#include <optional>
#include <vector>

namespace joinlens::pushdown {

Losses lossesOf(const JoinInput& input);
bool mayShareKeys(const Inquiry& inquiry, JoinId join);
KeySurvey surveyOf(const Inquiry& inquiry, JoinId join, std::size_t key);
std::optional<KeyPair> looseMatchOf(const Inquiry& inquiry, JoinId join, std::size_t key, Looseness looseness);
NullMatches nullMatchesOf(const Inquiry& inquiry, JoinId join);
RowExamples openRangeMatchesOf(const Inquiry& inquiry, JoinId join, const RangeTest& range, bool upper);
std::optional<Row> repeatedKeyOf(const Inquiry& inquiry, RelationId relation, const std::vector<int>& columns);

}  // namespace joinlens::pushdown
