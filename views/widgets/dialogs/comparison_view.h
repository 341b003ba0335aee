#pragma once

#include "model/session/comparisons.h"
#include "views/widgets/latest_task.h"
#include "views/widgets/panels/cards.h"

namespace joinlens {

/// What the user's data shows, and the verdict with its proof or with the counterexample's rows and both results.
class ComparisonView : public CardList {
    Q_OBJECT

public:
    void setWaiting(const QString& text);
    /// Works the comparison out off the UI thread, in place of any earlier one.
    void compare(std::function<Comparison(const Progress&)> work, const std::array<QString, 2>& names);
    /// `names` heads the two results.
    void setComparison(const Comparison& comparison, const std::array<QString, 2>& names);
    /// Or the scripts' errors in its place. `activity` says what is still being worked out, if anything.
    void setScripts(const ScriptComparison& compared, const QString& activity);

signals:
    /// Of a proof's step or an error, in the script of the first query (0) or the second.
    void placeChosen(std::size_t side, joinlens::SourceRange range);
    void partingChosen(std::array<joinlens::SourceRange, 2> ranges);

private:
    void addErrors(const ScriptComparison& compared, const std::array<QString, 2>& names);
    void addOnData(const Comparison& comparison, std::array<SourceRange, 2> parting);
    void addVerdict(const Comparison& comparison, const std::array<QString, 2>& names);
    void addProof(QBoxLayout* card, const Proof& proof, const std::array<QString, 2>& names);
    TextLine* placeLine(const QString& text, std::size_t side, SourceRange range);
    QList<QWidget*> addExample(const Counterexample& example, const std::array<QString, 2>& names);
    QBoxLayout* addGrids(const std::vector<std::pair<QString, const NamedRows*>>& grids);

    LatestTask m_task;
};

/// In a window of its own, which is deleted when it is closed.
ComparisonView* openComparisonView(const QString& title, QWidget* parent);

}  // namespace joinlens
