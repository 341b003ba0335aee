#pragma once

#include "model/present/trace.h"
#include "views/widgets/latest_task.h"
#include "views/widgets/panels/cards.h"

namespace joinlens {

/// Follows one row through the query.
class TracePanel : public CardList {
    Q_OBJECT

public:
    TracePanel();

    void clear();
    bool isTracing() const { return m_task.isPending(); }
    /// The query must have been run.
    void trace(const SharedQuery& query, const RowRef& row);

private:
    void setLines(const std::vector<TraceLine>& lines);

    LatestTask m_task;
};

}  // namespace joinlens
