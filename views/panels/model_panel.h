#pragma once

#include "views/panels/cards.h"

namespace joinlens {

/// For each Kylin model: whether it answers the query, and what becomes of each of its joins.
class ModelPanel : public CardList {
    Q_OBJECT

public:
    /// `query` may be null. `chosen` is the model whose joins light up in the tree.
    void setMatches(const Report& report, const QueryReport* query, std::optional<std::size_t> chosen);

signals:
    void optimizationToggled(bool on);
    void modelChosen(std::size_t model);
    void removalRequested(const std::string& path);

private:
    QBoxLayout* addModel(const kylin::Model& model, std::size_t index, const kylin::Match* match, bool chosen);
    void addMatch(QBoxLayout* card, const kylin::Model& model, const kylin::Match& match, const BoundQuery& query);
};

}  // namespace joinlens
