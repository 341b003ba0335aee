#pragma once

#include "app/window/presenter.h"
#include "model/present/row_matching.h"

namespace joinlens {

/// Keeps the row-matching views on the selected join: a large one among the diagrams, and a small one beside the
/// result.
class MatchingPresenter : public QObject {
    Q_OBJECT

public:
    MatchingPresenter(const Panels& panels, Presenter& presenter);

private:
    void update();
    void showStep(SteppedView& view);

    const Panels& m_panels;
    Presenter& m_presenter;
    std::optional<RowMatching> m_matching;
    LatestTask m_task;
};

}  // namespace joinlens
