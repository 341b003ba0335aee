#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace joinlens {

enum class Dialect { Standard, Ksqldb, Kylin };

std::string_view dialectName(Dialect dialect);
/// As people write it.
inline std::string_view dialectTitle(Dialect dialect)
{
    return dialect == Dialect::Standard ? "Standard" : (dialect == Dialect::Ksqldb ? "ksqlDB" : "Kylin");
}
std::optional<Dialect> dialectNamed(std::string_view name);

/// From words that only one dialect has; `Standard` if there are none.
Dialect detectDialect(std::string_view script);

/// Two names denote the same thing exactly when their keys are equal.
std::string nameKey(std::string_view name, Dialect dialect);

/// The name as it has to be typed: quoted if it would not be read back as it is.
std::string spellName(std::string_view name, Dialect dialect);

}  // namespace joinlens
