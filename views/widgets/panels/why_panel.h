#pragma once

#include "views/widgets/panels/cards.h"

namespace joinlens {

/// Why joins act as other types; and, for the selected join, its key and why its rows miss.
class WhyPanel : public CardList {
    Q_OBJECT

public:
    void setQuery(SharedQuery query, std::optional<JoinId> selected);

signals:
    void rowsRequested(const joinlens::RowChoice& choice);
    void witnessRequested(joinlens::JoinId join);
    void findingsRequested();

private:
    void addOtherWarnings();
    void addRejection(const Diagnostic& diagnostic, int number);
    void addReduction(JoinId id, bool isSelected);
    void addOuterJoin(JoinId id);
    void addRecordKey(JoinId id);
    void addMisses(JoinId id);

    SharedQuery m_query;
};

}  // namespace joinlens
