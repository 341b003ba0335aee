#include "app/window/presenter.h"

#include "model/present/key_table.h"
#include "model/present/output.h"
#include "model/project/completion.h"
#include "model/query/describe.h"
#include "model/query/walk.h"
#include "views/pictures/diagrams.h"
#include "views/widgets/dialogs/comparison_view.h"
#include "views/widgets/editor/sql_editor.h"
#include "views/widgets/panels/findings_panel.h"
#include "views/widgets/panels/model_panel.h"
#include "views/widgets/panels/record_panel.h"
#include "views/widgets/panels/sources_panel.h"
#include "views/widgets/panels/tabbed_panel.h"
#include "views/widgets/panels/trace_panel.h"
#include "views/widgets/panels/why_panel.h"
#include "views/widgets/picture_view.h"
#include "views/widgets/stepped_view.h"
#include "views/widgets/tables/grid_view.h"

#include <QDockWidget>

namespace joinlens {

namespace {

QString whyNoRows(const Report& report, const QueryReport* query)
{
    if (!query)
        return "Rows appear here as you type a query.";
    if (query->evidence && query->evidence->run.error)
        return qs(query->evidence->run.error->message);
    const auto error = std::ranges::find(query->diagnostics, Severity::Error, &Diagnostic::severity);
    if (error != query->diagnostics.end())
        return qs(error->message);
    return report.evaluated && !report.fileProblems.empty() ? qs(report.fileProblems.back().message) : "Not run yet.";
}

}  // namespace

Presenter::Presenter(const Panels& panels) : m_panels(panels)
{
    connectPanels();
    panels.editor->setCompleter([this](int offset, std::string_view qualifier, std::string_view typed) {
        return m_report ? completions(*m_report, offset, qualifier, typed) : std::vector<std::string>();
    });
}

void Presenter::connectPanels()
{
    connect(m_panels.editor, &QsciScintilla::cursorPositionChanged, this, [this] { followCursor(true); });
    for (PictureView* view : {m_panels.tree, m_panels.graph, m_panels.totals})
        connect(view, &PictureView::activated, this, &Presenter::activate);
    for (CardList* cards : std::initializer_list<CardList*>{m_panels.why, m_panels.findings, m_panels.trace,
                                                            m_panels.models, m_panels.record}) {
        // Findings always come from the newest report; the others may show the last good query.
        const auto valid = [this, cards] { return cards == m_panels.findings ? m_reportIsCurrent : rangesAreValid(); };
        connect(cards, &CardList::highlightRequested, this,
                [this, valid](SourceRange range) { m_panels.editor->highlight(valid() ? range : SourceRange()); });
        connect(cards, &CardList::fixRequested, this, [this, valid](const Fix& fix) {
            if (valid())
                applyFix(fix);
            else
                emit message("The text has changed since that fix was worked out.");
        });
    }
    for (GridView* view : {m_panels.keyTable, m_panels.rows, m_panels.result}) {
        connect(view, &GridView::rowActivated, this, [this, view](std::size_t row, bool insist) {
            if (const std::optional<RowAt> place = view->grid()->place(row); place && wantsTrace(insist))
                m_panels.trace->trace(m_shown, *place);
        });
    }
    connect(m_panels.sources, &SourcesPanel::rowActivated, this, [this](TableId table, std::size_t row, bool insist) {
        if (!m_stale && wantsTrace(insist))
            m_panels.trace->trace(m_shown, table, row);
    });
    connect(m_panels.sources, &SourcesPanel::rowsNeeded, this, &Presenter::evaluationNeeded);
    connect(m_panels.sources, &SourcesPanel::editRequested, this, [this](const TableEdit& change) {
        edit([&](const Report& report) { m_panels.editor->applyEdits(scriptEditsFor(report, change)); });
    });
    connect(m_panels.why, &WhyPanel::findingsRequested, this,
            [this] { m_panels.explanationTabs->showPage(m_panels.findings); });
    connect(m_panels.why, &WhyPanel::rowsRequested, this, &Presenter::showRows);
    connect(m_panels.why, &WhyPanel::witnessRequested, this, [this](JoinId join) {
        const QString title = qs(joinTitle(m_shown->query()[join]));
        openComparisonView("A row that needs the " + title, m_panels.tree->window())
            ->compare(
                [query = m_shown, join](SqliteHost& engine) {
                    return compareWithInnerJoin(engine, {query->query(), *query->script}, join);
                },
                {"First, with " + title, "Second, with INNER JOIN"});
    });

    connect(m_panels.diagramTabs, &TabbedPanel::pageChanged, this, &Presenter::drawOtherPicture);
}

void Presenter::textChanged()
{
    m_reportIsCurrent = false;
    m_resultBeforeFix.reset();
}

void Presenter::applyFix(const Fix& fix)
{
    const SharedGrid before = m_shown && !m_stale ? resultGrid(*m_shown) : nullptr;
    if (!m_reportIsCurrent)
        return;
    m_panels.editor->applyEdits(fix.edits);
    m_resultBeforeFix = before;
    if (before && m_panels.resultTabs->currentPage() == m_panels.smallMatching)
        m_panels.resultTabs->showPage(m_panels.result);
}

void Presenter::refresh()
{
    if (!m_report)
        return;
    showQuery();
    if (m_report->evaluated)
        m_panels.sources->setReport(m_report);
}

void Presenter::setVeiled(bool veiled)
{
    m_veiled = veiled;
    m_panels.diagramTabs->setVeil(veiled ? "Read the query and the tables, and make your prediction in the lesson."
                                         : "");
    for (TabbedPanel* tabs : {m_panels.explanationTabs, m_panels.detailTabs, m_panels.resultTabs, m_panels.modelTabs})
        tabs->setVeil(veiled ? "Hidden until you predict." : "");
    showVerdictsOutsidePanels();
}

void Presenter::showVerdictsOutsidePanels()
{
    if (m_reportIsCurrent)
        m_panels.editor->setDiagnostics(m_veiled ? Diagnostics() : m_report->diagnostics());
    const int count = m_reportIsCurrent && !m_veiled ? m_panels.findings->count() : 0;
    m_panels.explanationTabs->setPageTitle(m_panels.findings,
                                           count > 0 ? QString("Findings (%1)").arg(count) : "Findings");
    emit summaryChanged(m_shown && !m_veiled ? qs(summaryOf(*m_shownReport, *m_shown)) : "");
}

void Presenter::setPins(Pins pins)
{
    if (std::exchange(m_pins, std::move(pins)) != m_pins && m_shown)
        m_panels.tree->setPicture(treePicture(m_tree, m_pins));
}

void Presenter::reset()
{
    m_tree = {};
    m_shown.reset();
    m_selected.reset();
    m_join.reset();
    m_joinChosen = false;
    m_chosenRows.reset();
    m_treeOptions = {};
    m_reportIsCurrent = false;

    // Whatever could still be clicked belongs to the old document.
    for (PictureView* view : {m_panels.tree, m_panels.graph, m_panels.totals}) {
        view->setPicture({});
        view->resetView();
    }
    for (GridView* view : {m_panels.keyTable, m_panels.rows, m_panels.result})
        view->setGrid(nullptr);
    m_panels.why->setQuery(nullptr, {});
}

void Presenter::clear()
{
    Report empty;
    empty.script = std::make_shared<const BoundScript>(bindScript("", {}));
    empty.models = std::make_shared<const std::vector<kylin::Model>>();
    empty.evaluated = true;
    setReport(std::make_shared<const Report>(std::move(empty)));
    textChanged();
}

void Presenter::setReport(SharedReport report)
{
    const bool sameRun = m_report && m_report->evaluated && m_report->script == report->script;
    m_report = std::move(report);
    m_reportIsCurrent = true;
    m_queryIndex = m_report->queryAt(m_panels.editor->cursorOffset());
    if (m_report->evaluated && !sameRun)
        m_panels.sources->setReport(m_report);
    if (!sameRun) {
        m_panels.editor->highlight({});
        m_panels.trace->clear();
        m_chosenRows.reset();
    }
    showQuery();
    if (!sameRun)
        followCursor(false);
    if (m_report->evaluated && m_report->focus != m_queryIndex)
        emit evaluationNeeded();
    emit reportShown();
}

void Presenter::showQuery()
{
    const SharedQuery current = m_queryIndex ? SharedQuery(m_report, &m_report->queries[*m_queryIndex]) : nullptr;
    const bool halfTyped = current ? current->statement->hasErrors : hasSeverity(m_report->general, Severity::Error);
    m_stale = halfTyped && m_shown && !m_shown->statement->hasErrors;
    if (!m_stale) {
        m_shown = current;
        m_shownReport = m_report;
    }
    m_panels.findings->setFindings(*m_report, current.get());
    showVerdictsOutsidePanels();
    const Diagnostics& errors = current ? current->diagnostics : m_report->general;
    const auto error = std::ranges::find(errors, Severity::Error, &Diagnostic::severity);
    m_panels.staleBanner->setText("Stale: this is the last query that could be read. "
                                  + (error == errors.end() ? "" : qs(error->message)));
    m_panels.staleBanner->setVisible(m_stale);
    for (PictureView* view : {m_panels.tree, m_panels.graph, m_panels.totals})
        view->setStale(m_stale);
    if (m_stale)
        return;

    drawTree();
    const auto isSum = [](const Expr& expr) { return expr.as<Call>() && expr.as<Call>()->is("sum"); };
    m_panels.diagramTabs->setPageVisible(m_panels.totals,
                                         m_shown && std::ranges::any_of(m_shown->query().expressions, isSum));
    drawOtherPicture();
    showResult();
    if (!m_shown || !m_join || indexOf(*m_join) >= m_shown->query().joins.size() || !m_joinChosen)
        m_join = m_shown ? mostTellingJoin(*m_shown) : std::nullopt;
    if (m_selected && !m_tree.nodeOf(*m_selected))
        m_selected.reset();
    showSelection();
    emit queryShown();
}

void Presenter::showResult()
{
    const SharedGrid result = m_shown ? resultGrid(*m_shown) : nullptr;
    const auto show = [this](const SharedGrid& grid, const std::string& caption) {
        m_panels.result->setGrid(grid);
        m_panels.resultTabs->setCaption(m_panels.result, qs(caption));
    };
    m_comparingResults.cancel();
    m_panels.result->setPlaceholder(whyNoRows(*m_report, m_shown.get()));
    show(result,
         !result ? "" : counted(result->size(), "row") + (m_shown->generatedRows ? " · from generated rows" : ""));
    if (result && m_resultBeforeFix) {
        m_comparingResults.start([before = m_resultBeforeFix,
                                  result](const Progress& progress) { return changedRows(before, result, progress); },
                                 [show](const TitledGrid& changes) {
                                     if (changes.grid)
                                         show(changes.grid, changes.title);
                                 });
    }
}

void Presenter::lightUpModel(std::optional<std::size_t> model)
{
    if (std::exchange(m_treeOptions.model, model) != model)
        drawTree();
}

void Presenter::drawTree()
{
    m_tree = m_shown ? treeOf(*m_shown, m_treeOptions) : Tree();
    m_panels.tree->setPicture(m_shown ? treePicture(m_tree, m_pins) : Picture());
}

// These are laid out only when they can be seen.
void Presenter::drawOtherPicture()
{
    PictureView& view = m_panels.currentPicture();
    const bool hasTotals = m_shown && m_shown->evidence && !m_shown->evidence->totals.empty();
    if (&view == m_panels.graph)
        view.setPicture(m_shown ? graphPicture(tableGraphOf(*m_shown)) : Picture());
    else if (&view == m_panels.totals)
        view.setPicture(hasTotals ? totalsPicture(*m_shown) : Picture());
}

void Presenter::followCursor(bool moved)
{
    if (!m_reportIsCurrent)
        return;
    const int offset = m_panels.editor->cursorOffset();
    if (const std::optional<std::size_t> index = m_report->queryAt(offset); index != m_queryIndex) {
        m_queryIndex = index;
        reset();
        m_reportIsCurrent = true;
        showQuery();
        emit evaluationNeeded();
    }
    const std::optional<int> node = m_stale ? std::nullopt : m_tree.nodeAt(offset);
    if (moved)
        m_panels.editor->highlight({});
    if (node && m_tree.nodes[*node].step != m_selected && (moved || m_panels.editor->hasFocus()))
        select(m_tree.nodes[*node].step);
}

void Presenter::activate(const Hotspot& hotspot)
{
    if (!m_shown)
        return;
    if (!hotspot.foldKey.empty()) {
        if (m_treeOptions.folded.erase(hotspot.foldKey) == 0)
            m_treeOptions.folded.insert(hotspot.foldKey);
        drawTree();
        return;
    }
    const Step step = hotspot.rows ? hotspot.rows->step : hotspot.step.value_or(m_shown->query().root);
    select(step);
    if (hotspot.rows)
        showRows(*hotspot.rows);
    else if (step != Step(m_shown->query().root))
        m_panels.detailTabs->showPage(std::holds_alternative<JoinId>(step) ? m_panels.keyTable : m_panels.rows);
    highlight(hotspot.range.empty() ? rangeOf(m_shown->query(), step) : hotspot.range);
}

void Presenter::select(Step step)
{
    m_selected = step;
    m_chosenRows.reset();
    const auto* relation = std::get_if<RelationId>(&step);
    const std::optional<JoinId> join = std::holds_alternative<JoinId>(step)
                                           ? std::get<JoinId>(step)
                                           : (relation ? m_shown->query()[*relation].parent : std::nullopt);
    if (join) {
        m_join = join;
        m_joinChosen = true;
    }
    showSelection();
}

void Presenter::showSelection()
{
    const std::optional<Step> outlined = m_selected || !m_join ? m_selected : Step(*m_join);
    m_panels.tree->setSelected(outlined);
    m_panels.graph->setSelected(outlined);
    m_panels.why->setQuery(m_shown, m_join);
    const SharedGrid keys = m_shown && m_join ? keyTable(*m_shown, *m_join) : nullptr;
    const bool repeats = m_shown && m_join && m_shown->query()[m_shown->query()[*m_join].owner].repeats();
    m_panels.keyTable->setPlaceholder(
        repeats ? "This join runs once for each outer row or round, so it has no single key table."
                : (m_shown && !m_join ? "This query has no join." : whyNoRows(*m_report, m_shown.get())));
    m_panels.keyTable->setGrid(keys);
    const TitledGrid rows =
        m_shown && outlined ? chosenRows(*m_shown, m_chosenRows.value_or(RowChoice{*outlined})) : TitledGrid();
    m_panels.rows->setGrid(rows.grid);
    const QString origin = m_shown && m_shown->generatedRows ? "generated rows · " : "";
    m_panels.detailTabs->setCaption(
        m_panels.rows, origin + qs(rows.title)
                           + (rows.grid ? ": " + qs(withThousands(static_cast<std::int64_t>(rows.grid->size()))) : ""));
    const Join* join = m_shown && m_join ? &m_shown->query()[*m_join] : nullptr;
    m_panels.detailTabs->setCaption(m_panels.keyTable, !join ? ""
                                                             : origin
                                                                   + qs(join->form == JoinForm::Comma
                                                                            ? describe(m_shown->query(), join->terms)
                                                                            : describe(m_shown->query(), join->range)));
    emit joinShown();
}

void Presenter::showRows(const RowChoice& choice)
{
    m_chosenRows = choice;
    showSelection();
    m_panels.detailTabs->showPage(m_panels.rows);
    m_panels.detailDock->show();
}

void Presenter::highlight(SourceRange range)
{
    m_panels.editor->highlight(rangesAreValid() ? range : SourceRange());
}

bool Presenter::wantsTrace(bool insist) const
{
    if (!m_shown || !m_shown->evidence)
        return false;
    if (insist) {
        m_panels.explanationTabs->showPage(m_panels.trace);
        m_panels.explanationDock->show();
    }
    return true;
}

void Presenter::edit(const std::function<void(const Report&)>& make)
{
    try {
        if (m_reportIsCurrent && m_report->evaluated)
            make(*SharedReport(m_report));
        else
            emit message("The query is still being worked out; try again in a moment.");
    } catch (const SqlError& error) {
        emit message(error.what());
    }
}

}  // namespace joinlens
