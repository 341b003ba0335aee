#include "app/window/features/row_matching.h"

#include "views/pictures/row_matching_picture.h"
#include "views/widgets/stepped_view.h"

namespace joinlens {

RowMatchingFeature::RowMatchingFeature(const Workbench& bench)
    : Feature(bench), m_large(new SteppedView),
      m_small(addPage(Area::Result, "small matching", "Row matching", new SteppedView))
{
    m_docks.addPicture(rowMatchingPictureKind, m_large);
    m_large->view().setMostZoom(1.5);
    m_small->view().setMinimumSize(240, 60);
    connect(&m_selection, &Selection::choiceChanged, this, &RowMatchingFeature::update);
    for (const Area area : {Area::Diagram, Area::Result})
        connect(&m_docks[area], &TabbedPanel::pageChanged, this, &RowMatchingFeature::update);
    for (SteppedView* view : {m_large, m_small})
        connect(view, &SteppedView::moved, this, [this, view] { showStep(*view); });
    // The result shows what a fix has changed.
    connect(&m_selection, &Selection::fixApplied, this, [this](const SharedQuery& before) {
        if (before && before->result() && m_docks[Area::Result].currentPage() == m_small)
            m_docks[Area::Result].showFirstPage();
    });
}

void RowMatchingFeature::update()
{
    m_task.cancel();
    const std::optional<JoinId> join = m_selection.join();
    const bool wanted =
        m_docks[Area::Diagram].currentPage() == m_large || m_docks[Area::Result].currentPage() == m_small;
    if (!join || !wanted) {
        show({}, join ? "" : "Type a query with a join, and its rows are matched here one by one.");
        return;
    }
    m_task.start([query = m_selection.shownQuery(), id = *join](
                     const Progress& progress) { return rowMatchingOf(*query, id, DataValues::Shown, progress); },
                 [this](const std::optional<RowMatching>& matching) {
                     show(matching, "This join has not been run on its own, so it has no rows to match.");
                 },
                 [this](const std::string& message) { show({}, qs(message)); });
}

void RowMatchingFeature::show(const std::optional<RowMatching>& matching, const QString& whyNot)
{
    m_matching = matching;
    for (SteppedView* view : {m_large, m_small}) {
        view->view().setPlaceholder(whyNot);
        view->setCount(matching ? static_cast<int>(matching->steps.size()) : 0);
        showStep(*view);
    }
}

void RowMatchingFeature::showStep(SteppedView& view)
{
    view.view().setPicture(m_matching ? rowMatchingPicture(*m_matching, view.position()) : Picture());
    const int last = m_matching ? static_cast<int>(m_matching->steps.size()) - 1 : 0;
    view.setCaption(view.position() == last ? "Space plays; ← and → step"
                                            : QString("step %1 of %2").arg(view.position()).arg(last));
}

}  // namespace joinlens
