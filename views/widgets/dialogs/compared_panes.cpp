#include "views/widgets/dialogs/compared_panes.h"

#include "model/base/text.h"
#include "model/present/comparison_words.h"
#include "views/pictures/compact_tree_picture.h"
#include "views/pictures/tree_picture.h"
#include "views/widgets/panels/cards.h"
#include "views/widgets/picture_view.h"
#include "views/widgets/tables/grid_view.h"

#include <QBoxLayout>
#include <QScrollBar>
#include <QSplitter>

#include <algorithm>

namespace joinlens {

QWidget* sideBySide(QWidget* first, QWidget* second)
{
    auto* sides = new QSplitter;
    for (QWidget* side : {first, second}) {
        side->setSizePolicy(QSizePolicy::Ignored, side->sizePolicy().verticalPolicy());
        sides->addWidget(side);
    }
    sides->setSizes({1000, 1000});
    sides->handle(1)->setEnabled(false);
    return sides;
}

ComparedTreeView::ComparedTreeView(std::size_t side) : m_side(side), m_view(new PictureView)
{
    m_view->setAccessibleName(side == 0 ? "Tree of the first query" : "Tree of the second query");
    m_view->setObjectName(side == 0 ? "first" : "second");
    m_view->setLeastZoom(0.9);
    m_view->keepOverviewAside();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_view);
    connect(m_view, &PictureView::resized, this, &ComparedTreeView::draw);
    connect(m_view, &PictureView::activated, this, [this](const Hotspot& hotspot) {
        const auto group = std::ranges::find(m_tree.nodes, hotspot.foldKey, &TreeNode::foldKey);
        if (!hotspot.foldKey.empty() && group != m_tree.nodes.end()) {
            m_opened[hotspot.foldKey] = !group->body;
        } else if (hotspot.step) {
            if (!m_stale)
                emit placeChosen(hotspot.range);
            m_view->setSelected(hotspot.step);
        }
        draw();
    });
}

void ComparedTreeView::setComparison(SharedComparison compared)
{
    m_compared = std::move(compared);
    m_stale = false;
    m_view->setStale(!m_compared->errors.at(m_side).empty());
    m_view->setSelected(partingIn(*m_compared, m_side));
    draw();
}

void ComparedTreeView::setStale()
{
    m_stale = true;
    m_view->setStale(true);
}

// Cards become compact before text becomes small, and then all is folded but the place where the two part.
void ComparedTreeView::draw()
{
    constexpr std::size_t mostWholeCards = 12;
    if (!m_compared || m_compared->reports.at(m_side)->queries.empty()) {
        m_view->setPicture({});
        return;
    }
    m_tree = comparedTree(*m_compared, m_side, {.opened = m_opened});
    const QSizeF room = m_view->room();
    Picture picture = m_tree.nodes.size() <= mostWholeCards ? treePicture(m_tree) : Picture();
    if (picture.shapes.empty() || picture.size.width() > room.width() || picture.size.height() > room.height())
        picture = compactTreePicture(m_tree, m_view->selected(), room.width());
    if (!m_view->showsWhole(picture.size)) {
        m_tree = comparedTree(*m_compared, m_side, {.opened = m_opened, .folding = Folding::All});
        picture = compactTreePicture(m_tree, m_view->selected(), room.width());
    }
    if (!m_view->showsWhole(picture.size))
        picture = compactTreePicture(m_tree, m_view->selected(), m_view->widthBesideOverview());
    // Nothing is pinned here, and a count opens no rows.
    for (Hotspot& hotspot : picture.hotspots)
        hotspot.drag = {};
    std::erase_if(picture.hotspots, [](const Hotspot& hotspot) { return hotspot.rows.has_value(); });
    m_view->setPicture(std::move(picture));
    m_view->revealSelected();
}

ComparedResults::ComparedResults() : m_differences(new GridView("differences"))
{
    std::array<QWidget*, 2> sides{};
    for (std::size_t side = 0; side < sides.size(); ++side) {
        m_results.at(side) = new GridView(side == 0 ? "first" : "second");
        m_results.at(side)->setObjectName(side == 0 ? "first" : "second");
        m_titles.at(side) = new ElidedLabel(theme::TextStyle::SmallBold, Qt::AlignLeft);
        auto* layout = new QVBoxLayout(sides.at(side) = new QWidget);
        layout->setContentsMargins(0, 3, 0, 0);
        layout->setSpacing(3);
        layout->addWidget(m_titles.at(side));
        layout->addWidget(m_results.at(side), 1);
    }
    for (const std::size_t side : {0U, 1U}) {
        QScrollBar* other = m_results.at(1 - side)->rowScrollBar();
        connect(m_results.at(side)->rowScrollBar(), &QScrollBar::valueChanged, other, [this, other](int line) {
            if (m_isAligned)
                other->setValue(line);
        });
    }
    m_both = sideBySide(sides[0], sides[1]);
    addPage(m_both, "Both results");
    addPage(m_differences, "Rows that differ");
}

void ComparedResults::setWaiting(const QString& text)
{
    setPageTitle(m_differences, "Rows that differ");
    setVeil(text);
}

void ComparedResults::setData(const DataComparison& data)
{
    m_isAligned = data.aligned[0] && data.aligned[1];
    for (std::size_t side = 0; side < m_results.size(); ++side) {
        const Listing& result = data.results.at(side);
        m_results.at(side)->setListing(m_isAligned ? data.aligned.at(side) : result);
        m_titles.at(side)->setText(
            qs((side == 0 ? "First query · " : "Second query · ") + counted(result.size(), "row")));
    }
    const Count differing = data.lost + data.gained + data.changed.value_or(0);
    const bool isSample = data.differences && data.differences.grid->isSample();
    m_differences->setListing(data.differences);
    setPageTitle(m_differences, qs("Rows that differ (" + withThousands(differing) + ")"));
    setPageVisible(m_differences, differing > 0);
    // An engine's results are not lined up, and so show little of how they differ.
    if (!m_isAligned && differing > 0)
        showPage(m_differences);
    setCaption(m_both, differing > 0 ? qs(differenceCounts(data)) : "");
    setCaption(m_differences, qs(differenceCounts(data)
                                 + (isSample ? " · " + withThousands(data.differences.size()) + " are listed" : "")));
    setVeil({});
}

}  // namespace joinlens
