#include "app/window/panels.h"

#include "views/widgets/editor/find_bar.h"
#include "views/widgets/editor/sql_editor.h"
#include "views/widgets/panels/findings_panel.h"
#include "views/widgets/panels/lesson_panel.h"
#include "views/widgets/panels/model_panel.h"
#include "views/widgets/panels/record_panel.h"
#include "views/widgets/panels/sources_panel.h"
#include "views/widgets/panels/tabbed_panel.h"
#include "views/widgets/panels/trace_panel.h"
#include "views/widgets/panels/why_panel.h"
#include "views/widgets/stepped_view.h"
#include "views/widgets/tables/grid_view.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QToolButton>

namespace joinlens {

namespace {

TabbedPanel* panelOf(std::initializer_list<std::pair<QWidget*, const char*>> pages)
{
    auto* panel = new TabbedPanel;
    for (const auto& [page, title] : pages)
        panel->addPage(page, title);
    return panel;
}

void addGridTools(TabbedPanel& panel)
{
    const auto current = [&panel] { return qobject_cast<GridView*>(panel.currentPage()); };
    const std::array buttons{
        panel.addButton("Filter", "Show only some rows", [current] { current()->toggleFilter(); }),
        panel.addButton("CSV", "Save these rows as CSV", [current] { current()->chooseFileAndSave(); })};
    for (QToolButton* button : buttons) {
        button->setVisible(current());
        QObject::connect(&panel, &TabbedPanel::pageChanged, button,
                         [button, current] { button->setVisible(current()); });
    }
}

}  // namespace

Panels::Panels(QMainWindow& window)
    : editor(new SqlEditor), findBar(new FindBar(*editor)), sources(new SourcesPanel), tree(new PictureView),
      graph(new PictureView), totals(new PictureView), staleBanner(bannerLabel()), why(new WhyPanel),
      findings(new FindingsPanel), trace(new TracePanel), models(new ModelPanel), keyTable(new GridView("key table")),
      rows(new GridView("rows")), result(new GridView("result")), timeline(new SteppedView), record(new RecordPanel),
      events(new GridView("records")), beside(new GridView("beside SQL")), outputs(new GridView("output")),
      match(new SteppedView), workload(new GridView("workload")), matching(new SteppedView),
      smallMatching(new SteppedView), lesson(new LessonPanel), editorTabs(panelOf({{editor, "SQL"}})),
      diagramTabs(panelOf({{tree, "Join tree"},
                           {graph, "Table graph"},
                           {matching, "Row matching"},
                           {totals, "Totals"},
                           {timeline, "Timeline"},
                           {match, "Model"}})),
      explanationTabs(panelOf({{why, "Why"}, {findings, "Findings"}, {trace, "Trace"}, {record, "Record"}})),
      detailTabs(panelOf({{keyTable, "Key table"},
                          {rows, "Rows"},
                          {events, "Records"},
                          {beside, "SQL beside ksqlDB"},
                          {workload, "Workload"}})),
      resultTabs(panelOf({{result, "Result"}, {outputs, "ksqlDB output"}, {smallMatching, "Row matching"}})),
      modelTabs(panelOf({{models, "Model match"}})), lessonTabs(panelOf({{lesson, "Lesson"}}))
{
    editorTabs->addBanner(findBar);
    diagramTabs->addBanner(staleBanner);
    diagramTabs->addButton("−", "Zoom out", [this] { currentPicture().zoomBy(0.8); });
    diagramTabs->addButton("+", "Zoom in", [this] { currentPicture().zoomBy(1.25); });
    diagramTabs->addButton("Fit", "Fit the whole diagram", [this] { currentPicture().fit(); });
    addGridTools(*detailTabs);
    addGridTools(*resultTabs);
    events->makeReorderable();
    showKsqldb(false);
    diagramTabs->setPageVisible(match, false);
    diagramTabs->setPageVisible(totals, false);
    matching->view().setMostZoom(1.5);
    smallMatching->view().setMinimumSize(240, 60);
    detailTabs->setPageVisible(workload, false);
    match->view().setPlaceholder("Add a Kylin model and type a query, and the two are drawn side by side.");
    for (GridView* grid : {keyTable, rows, result, events, beside, outputs, workload})
        grid->setContentsMargins(14, 10, 10, 4);
    for (PictureView* view : {tree, graph})
        view->setPlaceholder("Type or paste a query, or pick one from Examples.");
    totals->setPlaceholder(
        "A SUM in the SELECT list gets a chart here, of what each join drops from it and repeats in it.");
    rows->setPlaceholder("Click a node or a count in the diagram to see its rows.");

    editorDock = editorTabs->inDock("editor", "SQL editor");
    sourcesDock = panelOf({{sources, "Sources"}})->inDock("sources", "Sources");
    explanationDock = explanationTabs->inDock("explanations", "Why, Findings and Trace");
    lessonDock = lessonTabs->inDock("lesson", "Lesson");
    modelDock = modelTabs->inDock("models", "Model match");
    detailDock = detailTabs->inDock("details", "Key table and Rows");
    resultDock = resultTabs->inDock("result", "Result");
    window.setCentralWidget(diagramTabs);
    window.setDockOptions(QMainWindow::AnimatedDocks | QMainWindow::AllowNestedDocks | QMainWindow::AllowTabbedDocks);
    arrange(window, {});
}

void Panels::arrange(QMainWindow& window, Needs needs) const
{
    for (QDockWidget* dock : docks()) {
        const bool left = dock == editorDock || dock == sourcesDock;
        window.addDockWidget(
            left ? Qt::LeftDockWidgetArea
                 : (dock == detailDock || dock == resultDock ? Qt::BottomDockWidgetArea : Qt::RightDockWidgetArea),
            dock);
        dock->setFloating(false);
        dock->show();
    }
    // A lesson's tables need the height more than its result needs the width.
    window.setCorner(Qt::BottomLeftCorner,
                     needs.lesson || needs.presenting ? Qt::LeftDockWidgetArea : Qt::BottomDockWidgetArea);
    window.setCorner(Qt::BottomRightCorner,
                     needs.lesson || needs.presenting ? Qt::RightDockWidgetArea : Qt::BottomDockWidgetArea);
    lessonDock->setVisible(needs.lesson);
    modelDock->setVisible(needs.models && !(needs.lesson && needs.presenting));
    diagramTabs->setPageVisible(match, needs.models);
    explanationDock->setVisible(needs.presenting ? !needs.lesson && !needs.models : !(needs.lesson && needs.models));
    detailDock->setVisible(!needs.presenting && !needs.lesson);
    sourcesDock->setVisible(!needs.presenting || needs.lesson);
    const auto wide = [&window](int percent) { return window.width() * percent / 100; };
    const auto high = [&window](int percent) { return window.height() * percent / 100; };
    window.resizeDocks({editorDock, lessonDock, explanationDock, modelDock, detailDock, resultDock},
                       {wide(31), wide(25), wide(25), wide(25), wide(60), wide(40)}, Qt::Horizontal);
    window.resizeDocks({editorDock, sourcesDock, lessonDock, explanationDock, modelDock, detailDock, resultDock},
                       {high(needs.lesson ? 34 : 42), high(needs.lesson ? 56 : 22), high(62),
                        high(needs.lesson ? 28 : 16), high(needs.lesson ? 28 : 48), high(26), high(26)},
                       Qt::Vertical);
}

// Qt forgets the size of a dock that was hidden before the window was first shown.
void Panels::adapt(QMainWindow& window, Needs before, Needs needs) const
{
    if (needs.lesson || needs.presenting) {
        arrange(window, needs);
        return;
    }
    const int column = explanationDock->height();
    lessonDock->hide();
    modelDock->setVisible(needs.models);
    diagramTabs->setPageVisible(match, needs.models);
    if (needs.models && !before.models && window.dockWidgetArea(modelDock) == window.dockWidgetArea(explanationDock))
        window.resizeDocks({explanationDock, modelDock}, {column / 4, column * 3 / 4}, Qt::Vertical);
}

void Panels::showFirstPages() const
{
    diagramTabs->showPage(tree);
    explanationTabs->showPage(why);
    detailTabs->showPage(keyTable);
    resultTabs->showPage(result);
}

void Panels::showKsqldb(bool shown) const
{
    diagramTabs->setPageVisible(timeline, shown);
    explanationTabs->setPageVisible(record, shown);
    detailTabs->setPageVisible(events, shown);
    detailTabs->setPageVisible(beside, shown);
    resultTabs->setPageVisible(outputs, shown);
    resultTabs->setPageTitle(result, shown ? "Plain SQL" : "Result");
}

PictureView& Panels::currentPicture() const
{
    auto* stepped = qobject_cast<SteppedView*>(diagramTabs->currentPage());
    return stepped ? stepped->view() : *static_cast<PictureView*>(diagramTabs->currentPage());
}

}  // namespace joinlens
