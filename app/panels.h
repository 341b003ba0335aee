#pragma once

#include <QWidget>

#include <array>

class QDockWidget;
class QLabel;
class QMainWindow;

namespace joinlens {

class ElidedLabel;
class FindBar;
class FindingsPanel;
class GridView;
class ModelPanel;
class PictureView;
class SourcesPanel;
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
    PictureView& currentPicture() const;
    GridView& currentDetail() const;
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
    ElidedLabel* detailCaption;
    ElidedLabel* resultCaption;

    TabbedPanel* editorTabs;
    TabbedPanel* diagramTabs;
    TabbedPanel* explanationTabs;
    TabbedPanel* detailTabs;

    QDockWidget* editorDock = nullptr;
    QDockWidget* sourcesDock = nullptr;
    QDockWidget* explanationDock = nullptr;
    QDockWidget* modelDock = nullptr;
    QDockWidget* detailDock = nullptr;
    QDockWidget* resultDock = nullptr;
};

}  // namespace joinlens
