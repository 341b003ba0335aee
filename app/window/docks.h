#pragma once

#include "app/window/secrecy.h"
#include "views/pictures/picture_kind.h"
#include "views/widgets/panels/tabbed_panel.h"

#include <QByteArray>
#include <QDockWidget>
#include <QObject>
#include <QString>
#include <QWidget>

#include <map>

class QMainWindow;
class QStackedWidget;

namespace joinlens {

class PictureView;

/// A place in the window, where features put their pages. `Tables` stands in for `Diagram` during a prediction.
enum class Area { Editor, Sources, Diagram, Tables, Lesson, Explanation, Models, Detail, Result };

/// The window's areas, and how they are arranged. It knows none of the pages.
class Docks : public QObject {
    Q_OBJECT

public:
    /// Which of the docks that come and go are called for.
    struct Needs {
        bool models = false;
        bool lesson = false;
        bool presenting = false;
        bool diagramOnly = false;
        bool project = false;
        Secrecy secrecy = Secrecy::None;

        /// These leave out docks.
        bool takesOver() const { return lesson || presenting || diagramOnly; }
        /// In place of the user's.
        bool hasOwnLayout() const { return takesOver() || project; }
        bool operator==(const Needs&) const = default;
    };

    explicit Docks(QMainWindow& window);

    TabbedPanel& operator[](Area area) const { return *m_panels.at(area); }
    /// The diagram and the tables have none.
    QDockWidget* dock(Area area) const { return m_docks.at(area); }
    /// Brings the page to the front, and its dock back if that was closed.
    void reveal(Area area, QWidget* page) const;
    /// Not in a project, where one goes from model to model with the same pages.
    void showFirstPages() const;
    /// Of all that shows the last query that could be read.
    void setStale(bool stale) const;

    /// The page is a `PictureView` or a `SteppedView`. Its tab stands where the registry has its kind.
    void addPicture(const PictureKind& kind, QWidget* page);
    void showPicture(const PictureKind& kind) const;
    bool showsPicture() const;
    /// The first, while a page that is no picture is in front.
    const PictureKind& currentPictureKind() const;
    PictureView& currentPicture() const;

    Needs needs() const { return m_needs; }
    void setNeed(bool Needs::*need, bool wanted);
    void setSecrecy(Secrecy secrecy);
    /// In a presentation: the most that the editor can have, and then what it gets, in pixels.
    int roomForEditor() const;
    void setEditorHeight(int height) const;
    /// Takes the pixels from the result, as long as that shows a row. Negative ones are given to it.
    void heightenDiagram(int pixels) const;
    /// Puts the docks in their first places.
    void arrange() const;
    /// The layout of the last run, if there is one. Call it once all pages are there.
    void restore();
    void save() const;

    void focusNext(int step) const;
    /// In the area that has the focus, or else in the diagram.
    void turnPage(int step) const;

signals:
    void needsChanged();

private:
    void addDock(Area area, const QString& name, const QString& title);
    void setNeeds(Needs needs);
    void showNeededDocks() const;
    void sizeDocks() const;
    /// In a presentation, what stands beneath the editor.
    Area companion() const;
    void adapt(Needs before) const;
    void orderTabStops() const;

    QMainWindow& m_window;
    QStackedWidget* m_centre;
    std::map<Area, TabbedPanel*> m_panels;
    std::map<Area, QDockWidget*> m_docks;
    std::map<const PictureKind*, QWidget*> m_pictures;
    Needs m_needs;
    QByteArray m_ownLayout;  // The user's, while a lesson or a presentation has its own.
};

}  // namespace joinlens
