#pragma once

#include "model/compare/compare.h"
#include "views/panels/cards.h"

namespace joinlens {

/// A verdict with its proof, or with the counterexample's rows and both results side by side.
class ComparisonView : public CardList {
    Q_OBJECT

public:
    void setWaiting(const QString& text);
    /// `names` heads the two results.
    void setComparison(const Comparison& comparison, const std::array<QString, 2>& names);

private:
    void addGrids(const std::vector<std::pair<QString, const NamedRows*>>& grids);
};

}  // namespace joinlens
