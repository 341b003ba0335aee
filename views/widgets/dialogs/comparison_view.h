#pragma once

#include "model/compare/compare.h"
#include "views/widgets/latest_task.h"
#include "views/widgets/panels/cards.h"

namespace joinlens {

/// A verdict with its proof, or with the counterexample's rows and both results side by side.
class ComparisonView : public CardList {
    Q_OBJECT

public:
    void setWaiting(const QString& text);
    /// Works the comparison out off the UI thread, in place of any earlier one.
    void compare(std::function<Comparison(const Progress&)> work, const std::array<QString, 2>& names);
    /// `names` heads the two results.
    void setComparison(const Comparison& comparison, const std::array<QString, 2>& names);

private:
    void addGrids(const std::vector<std::pair<QString, const NamedRows*>>& grids);

    LatestTask m_task;
};

/// In a window of its own, which is deleted when it is closed.
ComparisonView* openComparisonView(const QString& title, QWidget* parent);

}  // namespace joinlens
