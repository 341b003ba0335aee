#pragma once

#include "app/window/panels.h"
#include "app/window/worker.h"
#include "model/project/table_edits.h"
#include "views/pictures/picture.h"
#include "views/widgets/latest_task.h"

namespace joinlens {

/// Shows reports in the panels, and keeps the panels' selections in step with one another and with the cursor.
class Presenter : public QObject {
    Q_OBJECT

public:
    explicit Presenter(const Panels& panels);

    /// The report must be of the editor's text as it is now.
    void setReport(SharedReport report);
    /// Forgets the last good diagram and what was selected.
    void reset();
    /// Shows nothing at all.
    void clear();
    /// Until the next report, the ranges of the last one point at nothing.
    void textChanged();
    /// Builds the panels anew, for another look.
    void refresh();
    /// Covers all that would give a prediction away.
    void setVeiled(bool veiled);
    void setPins(Pins pins);

    const SharedReport& report() const { return m_report; }
    /// Null unless it is of the editor's text.
    SharedReport currentReport() const { return m_reportIsCurrent ? m_report : nullptr; }
    const SharedQuery& shownQuery() const { return m_shown; }
    /// The report that the shown query is part of.
    const SharedReport& shownReport() const { return m_shownReport; }
    std::optional<JoinId> shownJoin() const { return m_shown ? m_join : std::nullopt; }
    const Tree& tree() const { return m_tree; }
    const TreeOptions& treeOptions() const { return m_treeOptions; }
    /// Whether the shown query's ranges are those of the editor's text.
    bool rangesAreValid() const { return m_reportIsCurrent && !m_stale; }
    /// As one step to undo. The result then marks the rows that it gains and loses.
    void applyFix(const Fix& fix);
    /// A range of the shown query, unless the text has changed since.
    void highlight(SourceRange range);
    /// Whose matched joins light up in the tree.
    void lightUpModel(std::optional<std::size_t> model);
    /// Calls `make` if the report is of the editor's text and has its rows. Says why not, or what `make` throws.
    void edit(const std::function<void(const Report&)>& make);

signals:
    /// The cursor is in another statement, or rows are wanted that have not been read.
    void evaluationNeeded();
    /// Not while the last good query stays in place of a half-typed one.
    void queryShown();
    void reportShown();
    void joinShown();
    void summaryChanged(const QString& summary);
    void message(const QString& text);

private:
    void connectPanels();
    void followCursor(bool moved);
    void showQuery();
    void drawTree();
    void drawOtherPicture();
    void activate(const Hotspot& hotspot);
    void select(Step step);
    void showSelection();
    void showRows(const RowChoice& choice);

    bool wantsTrace(bool insist) const;
    void showResult();
    void showVerdictsOutsidePanels();

    const Panels& m_panels;
    SharedReport m_report;
    bool m_reportIsCurrent = false;
    std::optional<std::size_t> m_queryIndex;
    SharedQuery m_shown;  // The query at the cursor or, while that has errors, the last that had none.
    bool m_stale = false;
    Tree m_tree;
    TreeOptions m_treeOptions;
    std::optional<Step> m_selected;
    std::optional<JoinId> m_join;
    bool m_joinChosen = false;  // By the user, as against a default that should follow the query.
    std::optional<RowChoice> m_chosenRows;
    SharedReport m_shownReport;
    Pins m_pins;
    bool m_veiled = false;
    SharedGrid m_resultBeforeFix;
    LatestTask m_comparingResults;
};

}  // namespace joinlens
