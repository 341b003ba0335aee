#pragma once

#include <map>
#include <string>

namespace joinlens::test {

/// Feeds bytes to one of our readers, and through all that follows it. Only a refusal with a message is caught.
using FuzzTarget = void (*)(std::string_view input);

/// By the names of their folders in tests/fuzz/corpus.
const std::map<std::string, FuzzTarget>& fuzzTargets();

}  // namespace joinlens::test
