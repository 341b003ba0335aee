#include "app/window/features/result.h"

#include "model/present/changed_rows.h"
#include "model/project/server_words.h"
#include "model/run/local_grid.h"
#include "views/widgets/tables/grid_view.h"

namespace joinlens {

namespace {

/// Null if reading all of it would ask an engine.
SharedGrid wholeAtHand(const Listing& rows)
{
    if (!rows || !rows.grid->isRemote())
        return rows.grid;
    if (rows.firstPage->size() < rows.size())
        return nullptr;
    return computedGrid(rows.grid->columns(), rows.size(),
                        [page = rows.firstPage](Count row, std::size_t column) { return (*page)[row].cells[column]; });
}

}  // namespace

ResultFeature::ResultFeature(const Workbench& bench) : Feature(bench), m_view(addGrid(Area::Result, "result", "Result"))
{
    connect(&m_selection, &Selection::queryShown, this, &ResultFeature::showResult);
    connect(&m_selection, &Selection::outdated, this, [this] { m_beforeFix.reset(); });
    connect(&m_selection, &Selection::fixApplied, this,
            [this](const SharedQuery& before) { m_beforeFix = before ? wholeAtHand(before->result()) : nullptr; });
    connect(&m_selection, &Selection::cleared, this, [this] {
        m_comparing.cancel();
        m_view->setListing({});
    });
    connect(m_view, &GridView::rowActivated, &m_selection, &Selection::rowActivated);
}

void ResultFeature::show(const Listing& rows, const std::string& caption)
{
    m_view->setListing(rows);
    m_docks[Area::Result].setCaption(m_view, qs(caption));
}

void ResultFeature::showResult()
{
    const SharedQuery& query = m_selection.shownQuery();
    const bool besideRecords = m_selection.shownReport()->script->dialect->semantics.keyedRecords;
    m_docks[Area::Result].setPageTitle(m_view, besideRecords ? "Plain SQL" : "Result");
    m_view->setPlaceholder(m_selection.whyNoRows());
    m_comparing.cancel();
    const Listing result = query ? query->result() : Listing();
    if (!result) {
        show({}, "");
        return;
    }
    std::string origin = query->generatedRows ? " · from generated rows" : "";
    if (const std::optional<ServerReport>& server = m_selection.shownReport()->server)
        origin = " · from " + counterOf(*server);
    show(result, counted(result.size(), "row") + origin);
    const SharedGrid after = m_beforeFix ? wholeAtHand(result) : nullptr;
    if (!after)
        return;
    m_comparing.start(
        [before = m_beforeFix, after](const Progress& progress) { return changedRows(before, after, progress); },
        [this](const ChangedRows& changes) {
            if (changes.rows)
                show(changes.rows, changes.caption);
        });
}

}  // namespace joinlens
