#pragma once

#include "app/window/presenter.h"

class QMenu;

namespace joinlens {

class Document;

/// What can be done to a node of the tree: another join type, a test moved, a note, a pin.
class NodeActions : public QObject {
    Q_OBJECT

public:
    NodeActions(const Panels& panels, Presenter& presenter, Document& document);

    /// For the node with this index, or else the selected one.
    void fillMenu(QMenu& menu, std::optional<int> node = {});

private:
    void addJoinActions(QMenu& menu, JoinId join);
    void addMove(QMenu& menu, const std::optional<Fix>& fix, ExprId term, const QString& target);
    void editNote(int node);
    void drag(const Hotspot& node, QPointF distance, bool released);

    const Panels& m_panels;
    Presenter& m_presenter;
    Document& m_document;
};

}  // namespace joinlens
