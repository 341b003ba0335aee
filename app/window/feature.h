#pragma once

#include "app/window/docks.h"
#include "app/window/document.h"
#include "app/window/selection.h"
#include "views/widgets/editor/sql_editor.h"

#include <QAction>
#include <QKeySequence>
#include <QList>
#include <QMainWindow>
#include <QObject>
#include <QString>

#include <functional>

namespace joinlens {

class GridView;

/// What all features work with.
struct Workbench {
    QMainWindow& window;
    Docks& docks;
    SqlEditor& editor;
    Document& document;
    Selection& selection;
};

using Actions = QList<QAction*>;

/// One part of the window: it makes its pages and its actions, and keeps them in step with the selection.
/// The window owns the pages, and puts the actions into its menus.
class Feature : public QObject {
protected:
    explicit Feature(const Workbench& bench)
        : m_window(bench.window), m_docks(bench.docks), m_editor(bench.editor), m_document(bench.document),
          m_selection(bench.selection)
    {
    }

    /// The name is for tests and tools.
    template <typename Page>
    Page* addPage(Area area, const char* name, const QString& title, Page* page)
    {
        page->setObjectName(name);
        m_docks[area].addPage(page, title);
        return page;
    }

    /// The name is also offered for a saved file.
    GridView* addGrid(Area area, const char* name, const QString& title);
    QAction* newAction(const QString& text, const QList<QKeySequence>& shortcuts, const std::function<void()>& act);
    void say(const QString& text) const { emit m_selection.message(text); }

    QMainWindow& m_window;
    Docks& m_docks;
    SqlEditor& m_editor;
    Document& m_document;
    Selection& m_selection;
};

}  // namespace joinlens
