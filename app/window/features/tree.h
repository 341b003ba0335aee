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
    bool m_compact = false;
    bool m_wholeCards = false;  // Even where they do not fit.
};

}  // namespace joinlens
