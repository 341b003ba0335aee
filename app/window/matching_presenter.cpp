#include "app/window/matching_presenter.h"

#include "views/pictures/diagrams.h"
#include "views/widgets/panels/tabbed_panel.h"
#include "views/widgets/stepped_view.h"

namespace joinlens {

MatchingPresenter::MatchingPresenter(const Panels& panels, Presenter& presenter)
    : m_panels(panels), m_presenter(presenter)
{
    connect(&presenter, &Presenter::joinShown, this, &MatchingPresenter::update);
    for (TabbedPanel* tabs : {panels.diagramTabs, panels.resultTabs})
        connect(tabs, &TabbedPanel::pageChanged, this, &MatchingPresenter::update);
    for (SteppedView* view : {panels.matching, panels.smallMatching})
        connect(view, &SteppedView::moved, this, [this, view] { showStep(*view); });
}

void MatchingPresenter::update()
{
    const auto show = [this](const std::optional<RowMatching>& matching, const QString& whyNot) {
        m_matching = matching;
        for (SteppedView* view : {m_panels.matching, m_panels.smallMatching}) {
            view->view().setPlaceholder(whyNot);
            view->setCount(matching ? static_cast<int>(matching->steps.size()) : 0);
            showStep(*view);
        }
    };
    m_task.cancel();
    const std::optional<JoinId> join = m_presenter.shownJoin();
    const bool wanted = m_panels.diagramTabs->currentPage() == m_panels.matching
                        || m_panels.resultTabs->currentPage() == m_panels.smallMatching;
    if (!join || !wanted) {
        show({}, join ? "" : "Type a query with a join, and its rows are matched here one by one.");
        return;
    }
    m_task.start(
        [query = m_presenter.shownQuery(), join](const Progress& progress) {
            SqliteHost engine(progress);
            return rowMatchingOf(engine, *query, *join);
        },
        [show](const std::optional<RowMatching>& matching) {
            show(matching, "This join has not been run on its own, so it has no rows to match.");
        },
        [show](const std::string& message) { show({}, qs(message)); });
}

void MatchingPresenter::showStep(SteppedView& view)
{
    view.view().setPicture(m_matching ? matchingPicture(*m_matching, view.position()) : Picture());
    const int last = m_matching ? static_cast<int>(m_matching->steps.size()) - 1 : 0;
    view.setCaption(view.position() == last ? "Space plays; ← and → step"
                                            : QString("step %1 of %2").arg(view.position()).arg(last));
}

}  // namespace joinlens
