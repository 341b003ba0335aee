#pragma once

#include <QWidget>

#include <array>

class QDockWidget;
class QLabel;
class QMainWindow;

namespace joinlens {

class FindBar;
class FindingsPanel;
class GridView;
class LessonPanel;
class ModelPanel;
class PictureView;
class RecordPanel;
class SourcesPanel;
class SteppedView;
class SqlEditor;
class TabbedPanel;
class TracePanel;
class WhyPanel;

/// The window's views, and where they first stand. The window owns them all.
struct Panels {
    explicit Panels(QMainWindow& window);

    /// Which of the docks that come and go are called for.
    struct Needs {
        bool models = false;
        bool lesson = false;
        bool presenting = false;

        bool operator==(const Needs&) const = default;
    };

    /// Puts the docks in their first places.
    void arrange(QMainWindow& window, Needs needs) const;
    /// Shows and hides docks for a change of needs, and leaves the others as the user has put them.
    void adapt(QMainWindow& window, Needs before, Needs needs) const;
    void showFirstPages() const;
    void showKsqldb(bool shown) const;
    PictureView& currentPicture() const;
    std::array<QDockWidget*, 7> docks() const
    {
        return {editorDock, sourcesDock, lessonDock, explanationDock, modelDock, detailDock, resultDock};
    }

    SqlEditor* editor;
    FindBar* findBar;
    SourcesPanel* sources;
    PictureView* tree;
    PictureView* graph;
    PictureView* totals;
    QLabel* staleBanner;
    WhyPanel* why;
    FindingsPanel* findings;
    TracePanel* trace;
    ModelPanel* models;
    GridView* keyTable;
    GridView* rows;
    GridView* result;
    SteppedView* timeline;
    RecordPanel* record;
    GridView* events;
    GridView* beside;
    GridView* outputs;
    SteppedView* match;
    GridView* workload;
    SteppedView* matching;
    SteppedView* smallMatching;
    LessonPanel* lesson;

    TabbedPanel* editorTabs;
    TabbedPanel* diagramTabs;
    TabbedPanel* explanationTabs;
    TabbedPanel* detailTabs;
    TabbedPanel* resultTabs;
    TabbedPanel* modelTabs;
    TabbedPanel* lessonTabs;

    QDockWidget* editorDock = nullptr;
    QDockWidget* sourcesDock = nullptr;
    QDockWidget* lessonDock = nullptr;
    QDockWidget* explanationDock = nullptr;
    QDockWidget* modelDock = nullptr;
    QDockWidget* detailDock = nullptr;
    QDockWidget* resultDock = nullptr;
};

}  // namespace joinlens
