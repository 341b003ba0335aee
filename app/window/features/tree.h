#pragma once

#include "app/window/feature.h"

#include <QPointF>
#include <QString>

#include <optional>

class QLabel;
class QMenu;

namespace joinlens {

/// The join tree, and what can be done to a node: another join type, a test moved, a note, a pin.
class TreeFeature : public Feature {
public:
    explicit TreeFeature(const Workbench& bench);

    /// For the selected node.
    QMenu* nodeMenu();
    QAction* wholeCardsAction();

private:
    Tree withoutAnswers(Tree tree) const;
    /// Also sets `m_drawn`.
    Picture pictureThatFits(const Pins& pins);
    void draw(const Pins& pins);
    void activate(const Hotspot& hotspot);
    void showStaleness();
    void fillMenu(QMenu& menu, std::optional<int> node);
    void addJoinActions(QMenu& menu, JoinId join);
    void addWhereActions(QMenu& menu, const Block& block);
    void addMove(QMenu& menu, const std::optional<Fix>& fix, ExprId term, const QString& target);
    void editNote(int node);
    void drag(const Hotspot& node, QPointF distance, bool released);

    PictureView* m_view;
    QLabel* m_staleBanner;
    Tree m_drawn;
    bool m_opensSelected = false;  // Only the selected join has its whole card.
    bool m_wholeCards = false;     // Even where they do not fit.
};

}  // namespace joinlens
