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

    /// Puts the docks in their first places.
    void arrange(QMainWindow& window) const;
    void showModels(QMainWindow& window, bool shown) const;
    void showFirstPages() const;
    void showKsqldb(bool shown) const;
    PictureView& currentPicture() const;
    std::array<QDockWidget*, 6> docks() const
    {
        return {editorDock, sourcesDock, explanationDock, modelDock, detailDock, resultDock};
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

    TabbedPanel* editorTabs;
    TabbedPanel* diagramTabs;
    TabbedPanel* explanationTabs;
    TabbedPanel* detailTabs;
    TabbedPanel* resultTabs;

    QDockWidget* editorDock = nullptr;
    QDockWidget* sourcesDock = nullptr;
    QDockWidget* explanationDock = nullptr;
    QDockWidget* modelDock = nullptr;
    QDockWidget* detailDock = nullptr;
    QDockWidget* resultDock = nullptr;
};

}  // namespace joinlens
