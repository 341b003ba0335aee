#pragma once

#include "model/backends/pushdown/inquiry.h"

#include <array>
#include <memory>

namespace joinlens::pushdown {

struct KeyStudy {
    std::array<KeySummary, 2> misses;
    std::shared_ptr<const KeyTableLines> table;
};

/// Why each input's rows miss, and the lines of the key table: all of them if they are few, and else some matches, each
/// with its partners, and some misses of each cause.
KeyStudy studyKeys(const Inquiry& inquiry, JoinId join);
SharedGrid keyTableGrid(const KeyTableLines& table, KeyTableOrder order);

}  // namespace joinlens::pushdown
