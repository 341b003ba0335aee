#include "app/window/features/schema.h"

#include "model/project/server_words.h"
#include "views/widgets/panels/schema_tree.h"
#include "views/widgets/tables/grid_view.h"

namespace joinlens {

SchemaFeature::SchemaFeature(const Workbench& bench, SchemaTree& tree)
    : Feature(bench), m_tree(tree), m_rows(addGrid(Area::Detail, "table", "Table"))
{
    m_docks[Area::Detail].setPageVisible(m_rows, false);
    m_docks[Area::Detail].keepCurrent(m_rows);
    connect(&m_tree, &SchemaTree::lookupNeeded, &m_selection, &Selection::evaluationNeeded);
    connect(&m_tree, &SchemaTree::rowsRequested, this, &SchemaFeature::open);
    connect(&m_selection, &Selection::workedOut, this, [this] {
        m_tree.setReport(m_selection.report());
        showRows();
    });
    connect(&m_selection, &Selection::refreshed, &m_tree, &SchemaTree::fill);
    connect(m_rows, &GridView::rowActivated, this, [this](const GridRow& row, bool insist) {
        if (!m_selection.isStale())
            emit m_selection.rowActivated(row, insist);
    });
    // The table is read only for as long as it is looked at.
    connect(&m_docks[Area::Detail], &TabbedPanel::pageChanged, this, [this] {
        if (m_open && m_docks[Area::Detail].currentPage() != m_rows)
            close();
    });
}

void SchemaFeature::addWishes(Request& request) const
{
    request.describedTables = m_tree.wantedTables();
    if (m_open) {
        appendOnce(request.describedTables, *m_open);
        request.openTables.push_back(m_open->name);
    }
}

void SchemaFeature::open(const ListedTable& table)
{
    m_rows->setPlaceholder("Fetching the rows…");
    m_rows->setListing({});
    m_docks[Area::Detail].setPageTitle(m_rows, qs(shortened(table.name, 24)));
    m_docks[Area::Detail].setCaption(m_rows, "");
    m_docks.reveal(Area::Detail, m_rows);
    m_open = table;
    emit m_selection.evaluationNeeded();
}

void SchemaFeature::showRows()
{
    const Report& report = *m_selection.report();
    if (!m_open)
        return;
    if (!report.server || !report.server->tables || !contains(*report.server->tables, *m_open)) {
        close();
        return;
    }
    const SourceReport* source = sourceOf(report, *m_open);
    const Listing rows = source ? source->rows : Listing();
    if (rows.grid != m_rows->grid())
        m_rows->setListing(rows);
    m_rows->setPlaceholder("These rows could not be read. Statements has the cause.");
    m_docks[Area::Detail].setCaption(
        m_rows, rows ? qs(counted(rows.size(), "row") + " · counted by " + counterOf(*report.server)) : "");
}

void SchemaFeature::close()
{
    m_open.reset();
    m_rows->setListing({});
    m_docks[Area::Detail].setPageVisible(m_rows, false);
}

}  // namespace joinlens
