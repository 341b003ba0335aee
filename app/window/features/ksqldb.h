#pragma once

#include "app/window/feature.h"
#include "model/ksqldb/report.h"
#include "model/run/grid_edit.h"
#include "views/pictures/timeline_picture.h"

namespace joinlens {

class RecordPanel;
class SteppedView;

/// Shows a ksqlDB query's replay, and turns gestures on its records into edits of the document.
class KsqldbFeature : public Feature {
    Q_OBJECT

public:
    explicit KsqldbFeature(const Workbench& bench);

    QAction* addRecordsAction();
    QAction* saveOutputsAction();
    RecordPanel& recordPanel() const { return *m_record; }

signals:
    /// In the list of records.
    void recordChosen(std::size_t event);

private:
    struct Drag {
        int arrival = 0;
        ksqldb::Millis start = 0;
        std::optional<ksqldb::Millis> wanted = {};
        bool released = false;
    };

    /// Null unless the shown query was replayed.
    const ksqldb::QueryPart* replayed() const;
    void setPagesVisible(bool visible);
    void chooseEvents();
    void chooseAndSaveOutputs();
    void showQuery();
    void showMoment();
    void pageChanged();
    void drag(const Hotspot& record, QPointF distance, bool released);
    void followDrag();
    void applyEdit(const TableEdit& edit);

    SteppedView* m_timeline;
    RecordPanel* m_record;
    GridView* m_events;
    GridView* m_beside;
    GridView* m_outputs;
    TimeAxis m_axis;
    double m_timelineWidth = 0;
    std::optional<Drag> m_drag;
};

}  // namespace joinlens
