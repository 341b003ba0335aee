#pragma once

#include "views/widgets/panels/cards.h"

namespace joinlens {

/// One moment of a replay: what the record did and why, and what the joins hold afterwards.
class RecordPanel : public CardList {
    Q_OBJECT

public:
    /// `query` may be null, or have no replay.
    void setMoment(const Report& report, const QueryReport* query, int arrival);

private:
    void addStore(const QueryReport& query, std::size_t step, Side side, int arrival);
};

}  // namespace joinlens
