#pragma once

#include "model/compare/query_constants.h"

#include <random>

namespace joinlens {

/// How one trial draws its values. Varying this between trials finds more than any one mix does.
struct Drawing {
    const ColumnHints& hints;
    const QueryConstants& constants;
    std::mt19937& random;
    unsigned nullPercent = 0;
    unsigned passingPercent = 0;
    unsigned keyCount = 1;
    unsigned strayPercent = 0;  // Of values that are then moved a little: by a letter's case, an hour, a constant.

    /// Chooses all but `strayPercent` anew.
    void vary();
    Value value(const Table& table, int column) const;
    Row row(const Table& table) const;
    /// A value near that one, or that one if its type has no room.
    Value strayFrom(const Value& value, const SqlType& type) const;

    // The standard's distributions differ between libraries, and the same input should give the same rows.
    unsigned below(std::size_t bound) const { return random() % bound; }
    bool chance(unsigned percent) const { return below(100) < percent; }
};

}  // namespace joinlens
