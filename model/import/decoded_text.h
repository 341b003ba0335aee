#pragma once

#include "model/base/encoding.h"

#include <string>
#include <vector>

namespace joinlens {

struct DecodedText {
    std::string text;
    std::vector<std::string> notices = {};
};

/// With a notice if the encoding is not Unicode, or loses bytes.
DecodedText decodedText(std::string bytes, const Encoding& encoding, const std::string& path);

}  // namespace joinlens
