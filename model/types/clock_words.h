#pragma once

#include <cstdint>

namespace joinlens {

/// How often any thread has read 'now', 'today', 'yesterday' or 'tomorrow' as a time.
std::uint64_t clockWordsRead();

}  // namespace joinlens
