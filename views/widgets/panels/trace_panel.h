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
    void trace(const SharedQuery& query, RowAt row);
    void trace(const SharedQuery& query, TableId table, std::size_t row);

private:
    void start(std::function<std::vector<TraceLine>(const Progress&)> work);
    void setLines(const std::vector<TraceLine>& lines);

    LatestTask m_task;
};

}  // namespace joinlens
