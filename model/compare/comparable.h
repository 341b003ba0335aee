#pragma once

#include "model/compare/compare.h"

#include <QString>

#include <optional>
#include <string>

namespace joinlens {

/// In their columns and keys.
bool areDeclaredAlike(const Table& a, const Table& b);
/// Whether the statement, on one line, sets or defines something that a later query may depend on.
bool mayChangeMeaning(const QString& statement);
/// A sentence, if a name may not mean the same in the two scripts. Neither a proof nor a counterexample would hold
/// then.
std::optional<std::string> whyNotComparable(const ComparedQuery& first, const ComparedQuery& second);

}  // namespace joinlens
