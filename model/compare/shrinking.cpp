#include "model/compare/shrinking.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace joinlens {

std::size_t costOfRun(const SmallDatabase& database)
{
    return database.size() + database.size() * database.size() / 4000;
}

SmallDatabase shrunk(SmallDatabase database, const std::function<bool(const SmallDatabase&)>& isWanted,
                     std::size_t mostCost)
{
    constexpr std::size_t mostRowsForPairs = 8;
    constexpr std::size_t shortestStretch = 4;
    std::size_t cost = 0;
    const auto remove = [&](const std::vector<std::size_t>& rows) {
        std::vector<bool> kept(database.size(), true);
        for (const std::size_t row : rows)
            kept[row] = false;
        cost += costOfRun(database);
        SmallDatabase smaller = database.keeping(kept);
        const bool isEnough = isWanted(smaller);
        if (isEnough)
            database = std::move(smaller);
        return isEnough;
    };
    // Many rows at a time, in case few are needed.
    for (std::size_t length = database.size() / 2; length >= std::max(shortestStretch, database.size() / 8);
         length /= 2) {
        std::vector<std::size_t> stretch(length);
        for (std::size_t end = database.size(); end >= length; end -= length) {
            std::iota(stretch.begin(), stretch.end(), end - length);
            remove(stretch);
        }
    }
    for (bool smaller = true; smaller;) {
        smaller = false;
        for (std::size_t row = database.size(); row-- > 0 && cost < mostCost;)
            smaller = remove({row}) || smaller;
        // Some rows matter only to one another.
        for (std::size_t a = 0; !smaller && database.size() <= mostRowsForPairs && a < database.size(); ++a) {
            for (std::size_t b = a + 1; !smaller && b < database.size(); ++b)
                smaller = remove({a, b});
        }
    }
    return database;
}

}  // namespace joinlens
