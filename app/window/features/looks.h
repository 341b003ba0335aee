#pragma once

#include "app/window/feature.h"
#include "views/widgets/look.h"

#include <QTimer>

namespace joinlens {

/// How the window looks and is laid out: zoom, colours, presentation, and the way from panel to panel.
class LooksFeature : public Feature {
public:
    explicit LooksFeature(const Workbench& bench);

    Actions zoomActions();
    Actions focusActions();
    Actions lookActions();
    Actions layoutActions();
    /// Large type, and only the panels in use.
    void setPresenting(bool on);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void setDark(bool on);
    void setLook(theme::Look look);
    void zoomIn();
    void zoomOut();
    void fit();
    void toggleDiagramOnly();
    void fitQuery();
    void fitPicture();

    QTimer m_fitting;  // Lets the docks find their places first.
};

}  // namespace joinlens
