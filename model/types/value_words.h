#pragma once

#include "model/types/value.h"

#include <string>

namespace joinlens {

/// As a literal, cut short, with what is hidden in it shown.
std::string shownValue(ValueView value);
/// "927,564", "12.5"
std::string amountText(const Value& amount);
/// "1, 'a'", or "none"
std::string keyText(const Row& key);

}  // namespace joinlens
