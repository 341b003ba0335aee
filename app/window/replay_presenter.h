#pragma once

#include "app/window/presenter.h"
#include "views/pictures/timeline_picture.h"

namespace joinlens {

class Document;

/// Shows a ksqlDB query's replay, and turns gestures on its records into edits of the document.
class ReplayPresenter : public QObject {
    Q_OBJECT

public:
    ReplayPresenter(const Panels& panels, Presenter& presenter, Document& document);

private:
    struct Drag {
        int arrival = 0;
        ksqldb::Millis start = 0;
        std::optional<ksqldb::Millis> wanted = {};
        bool released = false;
    };

    const QueryReport* replayed() const;
    void showQuery();
    void showMoment();
    void pageChanged();
    void drag(const Hotspot& record, QPointF distance, bool released);
    void followDrag();
    void applyEdit(const TableEdit& edit);

    const Panels& m_panels;
    Presenter& m_presenter;
    Document& m_document;
    TimeAxis m_axis;
    std::optional<Drag> m_drag;
};

}  // namespace joinlens
