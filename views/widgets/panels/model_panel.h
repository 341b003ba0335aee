#pragma once

#include "model/kylin/report.h"
#include "views/widgets/panels/cards.h"

namespace joinlens {

/// The Kylin models, nearest first. The chosen one is explained in full.
class ModelPanel : public CardList {
    Q_OBJECT

public:
    /// `query` may be null, and `chosen` is one of its matches.
    void setMatches(const kylin::ScriptPart& script, const kylin::QueryPart* query, const kylin::Match* chosen);

signals:
    void settingToggled(std::size_t setting, bool on);
    void matchChosen(std::size_t model, std::size_t context);
    void evidenceRequested();
    void filesRequested(bool folder);
    void locateRequested(const std::string& path);
    void editRequested(std::size_t model);
    /// Of a loaded file or folder or, if that is empty, of one of the document's own models.
    void removalRequested(const std::string& source, std::size_t written);

private:
    QWidget* addSettings(const kylin::Settings& settings);
    void addProblem(const kylin::ModelProblem& problem);
    QBoxLayout* addModel(const kylin::Model& model, std::size_t index, const kylin::Match* match, bool chosen);
    void addDetails(QBoxLayout* card, const kylin::Match& match);

    bool m_listsAll = false;
};

}  // namespace joinlens
