#include "app/window/main_window.h"
#include "views/widgets/dialogs/compare_dialog.h"
#include "views/widgets/editor/find_bar.h"
#include "views/widgets/editor/sql_editor.h"
#include "views/widgets/panels/tabbed_panel.h"
#include "views/widgets/picture_view.h"

#include <QActionGroup>
#include <QDockWidget>
#include <QInputDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>
#include <QToolBar>
#include <QToolButton>

namespace joinlens {

namespace {

void addToBar(QToolBar& bar, QAction* action, const QString& text)
{
    action->setIconText(text);
    action->setToolTip(QString(action->text()).remove('&') + " ("
                       + action->shortcut().toString(QKeySequence::NativeText) + ')');
    bar.addAction(action);
}

QToolButton* addMenuButton(QToolBar& bar, const QString& text, QMenu* menu)
{
    auto* button = new QToolButton;
    button->setText(text);
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    bar.addWidget(button);
    return button;
}

QWidget* spacer(int width)
{
    auto* space = new QWidget;
    space->setMinimumWidth(width);
    space->setSizePolicy(width == 0 ? QSizePolicy::Expanding : QSizePolicy::Fixed, QSizePolicy::Preferred);
    return space;
}

}  // namespace

void MainWindow::createMenus()
{
    QToolBar* bar = addToolBar("Toolbar");
    bar->setObjectName("toolbar");
    bar->setMovable(false);
    createFileMenu(*bar);
    createEditMenu();
    QMenu* dialects = createQueryMenu(*bar);
    createViewMenu();
    addMenuButton(*bar, "Examples  ▾", createLearnMenu(*bar));
    menuBar()->addMenu("&Help")->addAction("&About JoinLens", this, [this] {
        QMessageBox::about(
            this, "About JoinLens",
            "JoinLens " JOINLENS_VERSION
            " shows what each join in a SQL query really does.\n\nIt models ksqlDB 8.5 and Apache Kylin 5."
            "\n\nIt links QScintilla, so this program is distributed under the GNU General Public License, version 3.");
    });

    bar->addWidget(spacer(24));
    m_dialectButton = addMenuButton(*bar, "Dialect  ▾", dialects);
    m_dialectButton->setObjectName("dialect");
    bar->addWidget(spacer(0));
    auto* exportButton = new QPushButton("Export…");
    exportButton->setObjectName("primary");
    connect(exportButton, &QPushButton::clicked, this, &MainWindow::exportDiagram);
    bar->addWidget(exportButton);
}

void MainWindow::createFileMenu(QToolBar& bar)
{
    QMenu* file = menuBar()->addMenu("&File");
    file->addAction("&New", QKeySequence::New, &m_files, &FileActions::newScript);
    addToBar(bar, file->addAction("&Open…", QKeySequence::Open, &m_files, &FileActions::chooseAndOpen), "Open");
    QMenu* recent = file->addMenu("Open recen&t");
    addToBar(bar, file->addAction("&Save", QKeySequence::Save, &m_files, &FileActions::save), "Save");
    file->addAction("Save &as…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, &m_files, &FileActions::saveAs);
    file->addSeparator();
    addToBar(bar, file->addAction("Add &data…", Qt::CTRL | Qt::Key_D, &m_data, &DataActions::chooseData), "Add data");
    file->addAction("Add a sc&hema…", &m_data, &DataActions::chooseSchema);
    file->addAction("&Paste cells as a table…", Qt::CTRL | Qt::SHIFT | Qt::Key_V, &m_data, &DataActions::pasteTable);
    file->addAction("Add ksqlDB &records…", &m_data, &DataActions::chooseEvents);
    file->addSeparator();
    auto* models = new QMenu(this);
    models->addAction("Add &model…", Qt::CTRL | Qt::Key_M, this, [this] { m_data.chooseModels(false); });
    models->addAction("Add a &folder of models…", this, [this] { m_data.chooseModels(true); });
    models->addAction("&Write a model…", &m_models, &ModelPresenter::writeModel);
    file->addActions(models->actions());
    addMenuButton(bar, "Add model  ▾", models);
    file->addSeparator();
    file->addAction("&Export the diagram…", Qt::CTRL | Qt::Key_E, this, &MainWindow::exportDiagram);
    QAction* saveOutputs = file->addAction("Save ksqlDB's o&utput…", &m_data, &DataActions::chooseAndSaveOutputs);
    file->addSeparator();
    file->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
    connect(file, &QMenu::aboutToShow, this, [this, recent, saveOutputs] {
        saveOutputs->setEnabled(m_presenter.shownReport() && m_presenter.shownReport()->replay);
        recent->clear();
        for (const QString& path : m_files.recentFiles())
            recent->addAction(QString(path).replace('&', "&&"), this,
                              [this, path] { m_files.open(path.toStdString()); });
        recent->setEnabled(!recent->isEmpty());
    });
}

// Returns its menu of dialects.
QMenu* MainWindow::createQueryMenu(QToolBar& bar)
{
    QMenu* query = menuBar()->addMenu("&Query");
    QMenu* dialects = createDialectMenu();
    query->addMenu(dialects);
    addToBar(bar, query->addAction("&Compare…", Qt::CTRL | Qt::Key_K, this, &MainWindow::compareQueries), "Compare");
    query->addAction("Make a &model of it…", &m_models, &ModelPresenter::modelFromQuery);
    QMenu* node = query->addMenu("Selected &node");
    connect(node, &QMenu::aboutToShow, this, [this, node] {
        node->clear();
        m_nodes.fillMenu(*node);
    });
    query->addAction("Row &limit…", this, &MainWindow::askForRowLimit);
    query->addAction("&Run again", Qt::Key_F5, &m_scheduler, &Scheduler::release);
    return dialects;
}

void MainWindow::createEditMenu()
{
    SqlEditor* editor = m_panels.editor;
    FindBar* findBar = m_panels.findBar;
    QMenu* edit = menuBar()->addMenu("&Edit");
    edit->addAction("&Undo", QKeySequence::Undo, editor, &SqlEditor::undo);
    edit->addAction("&Redo", editor, &SqlEditor::redo)
        ->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    edit->addSeparator();
    edit->addAction("&Find and replace…", findBar, &FindBar::open)
        ->setShortcuts({Qt::CTRL | Qt::Key_F, Qt::CTRL | Qt::Key_H});
    edit->addAction("Find &next", Qt::Key_F3, findBar, [findBar] { findBar->findNext(); });
    edit->addAction("Find &previous", Qt::SHIFT | Qt::Key_F3, findBar, [findBar] { findBar->findNext(false); });
    edit->addSeparator();
    edit->addAction("Toggle &comment", Qt::CTRL | Qt::Key_Slash, editor, &SqlEditor::toggleComment);
    edit->addAction("Complete the na&me", Qt::CTRL | Qt::Key_Space, editor, [editor] { editor->complete(true); });
    edit->addAction("Fi&x…", Qt::ALT | Qt::Key_Return, editor, &SqlEditor::offerFixes);
}

void MainWindow::createViewMenu()
{
    QMenu* view = menuBar()->addMenu("&View");
    view->addAction("Zoom &in", this, [this] { m_panels.currentPicture().zoomBy(1.25); })
        ->setShortcuts({QKeySequence::ZoomIn, Qt::CTRL | Qt::Key_Equal});
    view->addAction("Zoom &out", QKeySequence::ZoomOut, this, [this] { m_panels.currentPicture().zoomBy(0.8); });
    view->addAction("&Fit the diagram", Qt::CTRL | Qt::Key_0, this, [this] { m_panels.currentPicture().fit(); });
    view->addSeparator();
    view->addAction("&Next panel", Qt::Key_F6, this, [this] { focusNextPanel(1); });
    view->addAction("Pre&vious panel", Qt::SHIFT | Qt::Key_F6, this, [this] { focusNextPanel(-1); });
    for (const int step : {1, -1}) {
        view->addAction(step > 0 ? "Next &tab" : "Previous ta&b",
                        Qt::CTRL | (step > 0 ? Qt::Key_PageDown : Qt::Key_PageUp), this, [this, step] {
                            const QList<TabbedPanel*> all = findChildren<TabbedPanel*>();
                            const auto focused = std::ranges::find_if(all, &TabbedPanel::holdsFocus);
                            (focused == all.end() || *focused == m_panels.editorTabs ? m_panels.diagramTabs : *focused)
                                ->turnPage(step);
                        });
    }
    view->addSeparator();
    QAction* dark = view->addAction("&Dark colours", this, &MainWindow::setDark);
    dark->setCheckable(true);
    dark->setChecked(theme::look().dark);
    view->addAction("&Presentation", Qt::Key_F11, this, &MainWindow::setPresenting)->setCheckable(true);
    view->addSeparator();
    for (QDockWidget* dock : m_panels.docks()) {
        if (dock != m_panels.lessonDock)
            view->addAction(dock->toggleViewAction());
    }
    view->addAction("&Reset the layout", this, [this] { m_panels.arrange(*this, m_needs); });
}

// Returns its menu of examples.
QMenu* MainWindow::createLearnMenu(QToolBar& bar)
{
    QMenu* learn = menuBar()->addMenu("&Learn");
    addToBar(bar, learn->addAction("&Lessons…", Qt::CTRL | Qt::Key_L, this, &MainWindow::showLessons), "Lessons");
    for (const int step : {1, -1}) {
        QAction* action = learn->addAction(step > 0 ? "&Next step" : "&Previous step",
                                           Qt::ALT | (step > 0 ? Qt::Key_Right : Qt::Key_Left), this,
                                           [this, step] { m_lessons.go(step); });
        connect(&m_lessons, &LessonPresenter::lessonChanged, action,
                [this, action] { action->setEnabled(m_document.lesson() != nullptr); });
    }
    QMenu* menu = learn->addMenu("E&xamples");
    std::string group;
    for (const Example& example : examples()) {
        if (std::exchange(group, example.group) != example.group)
            menu->addSection(qs(example.group));
        menu->addAction(qs(example.title), this, [this, id = example.id] { m_files.open("example:" + id); });
    }
    return menu;
}

QMenu* MainWindow::createDialectMenu()
{
    auto* menu = new QMenu("&Dialect", this);
    auto* group = new QActionGroup(menu);
    const std::array<std::pair<const char*, std::optional<Dialect>>, 4> choices = {
        {{"&Detect from the script", std::nullopt},
         {"&Standard", standardDialect()},
         {"&ksqlDB", ksqldbDialect()},
         {"K&ylin", kylinDialect()}}};
    for (const auto& [text, choice] : choices) {
        QAction* action = menu->addAction(text, this, [this, dialect = choice] {
            m_document.change([dialect](Request& request) { request.dialect = dialect; });
        });
        action->setCheckable(true);
        group->addAction(action);
        connect(menu, &QMenu::aboutToShow, action,
                [this, action, dialect = choice] { action->setChecked(m_document.options().dialect == dialect); });
    }
    return menu;
}

// The script up to the query at the cursor, beside that query alone.
void MainWindow::compareQueries()
{
    Request first = m_document.request();
    std::string second;
    std::vector<Table> outside;
    if (const SharedReport& report = m_presenter.report()) {
        first.dialect = report->script->dialect;
        for (const TableId id : report->script->catalog.ids()) {
            if (report->script->catalog[id].origin == TableOrigin::Outside)
                outside.emplace_back(report->script->catalog[id]).visibleUntil = INT_MAX;
        }
        const std::optional<std::size_t> index =
            m_presenter.currentReport() ? report->queryAt(m_panels.editor->cursorOffset()) : std::nullopt;
        const auto isView = [](const BoundStatement& statement) { return statement.role == StatementRole::CreateView; };
        if (index) {
            const SourceRange range = report->queries[*index].statement->range;
            first.script = first.script.substr(0, range.end) + ";\n";
            second = std::ranges::any_of(report->script->statements, isView) ? first.script
                                                                             : first.script.substr(range.begin);
        }
    }
    (new CompareDialog(std::move(first), second, std::move(outside), this))->show();
}

void MainWindow::askForRowLimit()
{
    constexpr std::size_t million = 1'000'000;
    bool accepted = false;
    const int millions = QInputDialog::getInt(this, "Row limit", "The most rows that one join may make, in millions:",
                                              static_cast<int>(m_document.options().maxRows / million), 1,
                                              static_cast<int>(highestMaxRows / million), 10, &accepted);
    if (accepted)
        m_document.change([millions](Request& request) { request.maxRows = millions * million; });
}

}  // namespace joinlens
