#pragma once

#include "model/ksqldb/report.h"
#include "model/present/pipeline.h"
#include "views/widgets/panels/cards.h"

namespace joinlens {

/// One moment of a replay: what the record did and why, and what the joins hold afterwards.
class RecordPanel : public CardList {
    Q_OBJECT

public:
    /// `query` may be null; if not, it has been replayed.
    void setMoment(const ksqldb::ScriptPart* script, const ksqldb::QueryPart* query, int arrival);
    /// What each source and query does with the record that the pipeline follows.
    void setJourney(const Pipeline& pipeline);

private:
    void addStore(const ksqldb::QueryPart& query, std::size_t step, Side side, int arrival);
};

}  // namespace joinlens
