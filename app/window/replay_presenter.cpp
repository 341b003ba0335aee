#include "app/window/replay_presenter.h"

#include "app/window/document.h"
#include "model/ksqldb/event_edits.h"
#include "model/ksqldb/replay_grids.h"
#include "views/widgets/editor/sql_editor.h"
#include "views/widgets/panels/record_panel.h"
#include "views/widgets/panels/tabbed_panel.h"
#include "views/widgets/stepped_view.h"
#include "views/widgets/tables/grid_view.h"

#include <cmath>

namespace joinlens {

ReplayPresenter::ReplayPresenter(const Panels& panels, Presenter& presenter, Document& document)
    : m_panels(panels), m_presenter(presenter), m_document(document)
{
    PictureView* view = &panels.timeline->view();
    connect(&presenter, &Presenter::queryShown, this, &ReplayPresenter::showQuery);
    connect(&presenter, &Presenter::reportShown, this, &ReplayPresenter::followDrag);
    connect(panels.timeline, &SteppedView::moved, this, [this] {
        showMoment();
        m_panels.explanationTabs->showPage(m_panels.record);
    });
    connect(panels.diagramTabs, &TabbedPanel::pageChanged, this, &ReplayPresenter::pageChanged);
    connect(view, &PictureView::resized, this, &ReplayPresenter::showMoment);
    connect(view, &PictureView::activated, this,
            [this](const Hotspot& hotspot) { m_panels.timeline->setPosition(hotspot.item.value_or(0)); });
    connect(view, &PictureView::dragged, this, &ReplayPresenter::drag);
    connect(panels.events, &GridView::editRequested, this, &ReplayPresenter::applyEdit);
    connect(panels.events, &GridView::rowActivated, this, [this](std::size_t event) {
        if (const QueryReport* query = replayed()) {
            const std::vector<ksqldb::Arrival>& arrivals = query->replay->arrivals;
            const auto first = std::ranges::lower_bound(
                arrivals, event, {}, [](const ksqldb::Arrival& arrival) { return arrival.record->event; });
            m_panels.timeline->setPosition(static_cast<int>(first - arrivals.begin()));
        }
    });
    connect(panels.outputs, &GridView::rowActivated, this, [this](std::size_t row) {
        if (const QueryReport* query = replayed())
            m_panels.timeline->setPosition(query->replay->outputs.at(row).arrival);
    });
}

const QueryReport* ReplayPresenter::replayed() const
{
    const QueryReport* query = m_presenter.shownQuery().get();
    return query && query->replay ? query : nullptr;
}

void ReplayPresenter::showQuery()
{
    const Report& report = *m_presenter.shownReport();
    const QueryReport* query = m_presenter.shownQuery().get();
    m_panels.showKsqldb(report.script->dialect == ksqldbDialect());
    const bool rejected = query && hasSeverity(query->diagnostics, Severity::Error);
    const QString whyNot =
        rejected
            ? "ksqlDB rejects this statement, so there is nothing to replay. The Why panel says how to mend it."
            : "Write a query, and add records with INSERT, in the Records list, or from a test runner's input.json.";
    m_panels.timeline->view().setPlaceholder(whyNot);
    m_panels.outputs->setPlaceholder(whyNot);
    m_panels.beside->setPlaceholder(whyNot);
    m_panels.events->setGrid(eventGrid(report));
    m_panels.outputs->setGrid(query ? outputGrid(*query) : nullptr);
    m_panels.beside->setGrid(query ? besideGrid(*query) : nullptr);
    m_panels.detailTabs->setCaption(m_panels.beside, query ? qs(besideSummary(*query)) : "");
    const QString origin = query && query->generatedRows ? "generated · " : "";
    m_panels.detailTabs->setCaption(m_panels.events,
                                    origin + "in order of arrival · right-click to add, move or delete");
    m_panels.resultTabs->setCaption(m_panels.outputs,
                                    replayed() ? origin + qs(counted(query->replay->outputs.size(), "record")) : "");
    m_panels.timeline->setCount(replayed() ? static_cast<int>(query->replay->arrivals.size()) : 0);
    showMoment();
}

void ReplayPresenter::showMoment()
{
    if (!m_presenter.shownReport())
        return;
    const QueryReport* query = replayed();
    const int arrival = m_panels.timeline->position();
    PictureView& view = m_panels.timeline->view();
    m_panels.record->setMoment(*m_presenter.shownReport(), query, arrival);
    if (!query || query->replay->arrivals.empty()) {
        view.setPicture({});
        return;
    }
    Timeline timeline = timelinePicture(
        *query, {arrival, m_drag ? std::optional(m_axis) : std::nullopt, std::max(view.naturalWidth() - 8, 480.0)});
    m_axis = timeline.axis;
    view.setPicture(std::move(timeline.picture));
    m_panels.timeline->setCaption(QString("record %1 of %2, at %3")
                                      .arg(arrival + 1)
                                      .arg(query->replay->arrivals.size())
                                      .arg(qs(ksqldb::timeText(query->replay->arrivals[arrival].record->timestamp))));
}

void ReplayPresenter::pageChanged()
{
    if (m_panels.diagramTabs->currentPage() == m_panels.timeline) {
        m_panels.explanationTabs->showPage(m_panels.record);
        m_panels.detailTabs->showPage(m_panels.events);
        m_panels.resultTabs->showPage(m_panels.outputs);
    }
}

// The axis holds still meanwhile, and all the edits on the way are one step to undo.
void ReplayPresenter::drag(const Hotspot& record, QPointF distance, bool released)
{
    const QueryReport* query = replayed();
    if (!m_drag && query && record.item) {
        m_drag = {*record.item,
                  std::max<ksqldb::Millis>(query->replay->arrivals.at(*record.item).record->timestamp, 0)};
        m_panels.editor->beginUndoAction();
    }
    if (!m_drag)
        return;
    const double unit = std::max(std::pow(10, std::floor(std::log10(m_axis.millisPerPixel * 20))), 1.0);
    const double moved = static_cast<double>(m_drag->start) + distance.x() * m_axis.millisPerPixel;
    m_drag->wanted =
        std::llround(std::clamp(std::round(moved / unit) * unit, 0.0, static_cast<double>(ksqldb::latestTime)));
    m_drag->released = released;
    followDrag();
}

// An edit needs the report of the text as it is, so a fast drag skips the places in between.
void ReplayPresenter::followDrag()
{
    const SharedReport report = m_presenter.currentReport();
    if (!m_drag || !report || !report->evaluated)
        return;
    const QueryReport* query = replayed();
    const std::optional<ksqldb::Millis> wanted = std::exchange(m_drag->wanted, {});
    try {
        if (wanted && query && m_drag->arrival < std::ssize(query->replay->arrivals)
            && query->replay->arrivals[m_drag->arrival].record->timestamp != *wanted)
            applyEdit(retiming(*report, *query, m_drag->arrival, *wanted));
    } catch (const SqlError& error) {
        emit m_presenter.message(error.what());
    }
    if (m_drag->released) {
        m_panels.editor->endUndoAction();
        m_drag.reset();
        showMoment();
    }
}

void ReplayPresenter::applyEdit(const TableEdit& edit)
{
    m_presenter.edit([&](const Report& report) {
        const EventChange change = eventChangeFor(report, edit);
        m_panels.editor->beginUndoAction();
        if (change.replacesFile)
            m_document.change([](Request& request) { request.events.clear(); });
        m_panels.editor->applyEdits(change.edits);
        m_panels.editor->endUndoAction();
        if (change.replacesFile)
            emit m_presenter.message("The records now stand in the script. Their file is unchanged.");
    });
}

}  // namespace joinlens
