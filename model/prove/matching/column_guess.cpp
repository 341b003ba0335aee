#include "model/prove/matching/column_guess.h"

#include "model/prove/plans/algebra.h"

#include <algorithm>
#include <numeric>

namespace joinlens::prove {

namespace {

// Those of the same shape, and then the rest in their order. Empty if there are too few.
std::vector<int> byShape(Plan ours, const std::vector<int>& wanted, Plan theirs, std::vector<int> offered)
{
    constexpr int none = -1;
    std::vector<int> found(wanted.size(), none);
    for (const bool anyShape : {false, true}) {
        for (std::size_t i = 0; i < wanted.size(); ++i) {
            const auto twin = std::ranges::find_if(offered, [&](int column) {
                return anyShape || shapeOfColumn(theirs, column) == shapeOfColumn(ours, wanted[i]);
            });
            if (found[i] == none && twin != offered.end()) {
                found[i] = *twin;
                offered.erase(twin);
            }
        }
    }
    return contains(found, none) ? std::vector<int>() : found;
}

}  // namespace

std::vector<ColumnPairing> guessPairings(Plan ours, const std::vector<int>& readOfOurs, Plan theirs,
                                         const std::vector<int>& readOfTheirs)
{
    const int fixed = fixedColumns(ours);
    if (fixed != fixedColumns(theirs))
        return {};
    std::vector<int> wanted = readOfOurs;
    std::vector<int> offered = readOfTheirs;
    for (int column = 0; column < theirs->width; ++column)
        appendOnce(offered, column);
    for (std::vector<int>* columns : {&wanted, &offered})
        std::erase_if(*columns, [fixed](int column) { return column < fixed; });

    std::vector<ColumnPairing> pairings;
    std::vector<std::vector<int>> guesses{byShape(ours, wanted, theirs, offered)};
    if (wanted.empty() || wanted.back() < theirs->width)
        guesses.push_back(wanted);
    for (const std::vector<int>& found : guesses) {
        ColumnPairing pairing{std::vector<int>(fixed), {}};
        std::iota(pairing.ours.begin(), pairing.ours.end(), 0);
        pairing.theirs = pairing.ours;
        append(pairing.ours, wanted);
        append(pairing.theirs, found);
        if (found.size() == wanted.size())
            appendOnce(pairings, pairing);
    }
    return pairings;
}

}  // namespace joinlens::prove
