#pragma once

#include "app/window/feature.h"
#include "model/present/row_matching.h"
#include "views/widgets/latest_task.h"

#include <QString>

#include <optional>

namespace joinlens {

class SteppedView;

/// Keeps the row-matching views on the selected join: a large one among the diagrams, and a small one beside the
/// result.
class RowMatchingFeature : public Feature {
public:
    explicit RowMatchingFeature(const Workbench& bench);

private:
    void update();
    void show(const std::optional<RowMatching>& matching, const QString& whyNot);
    void showStep(SteppedView& view);

    SteppedView* m_large;
    SteppedView* m_small;
    std::optional<RowMatching> m_matching;
    LatestTask m_task;
};

}  // namespace joinlens
