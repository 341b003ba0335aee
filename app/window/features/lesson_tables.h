#pragma once

#include "app/window/feature.h"

namespace joinlens {

class PictureView;

/// The tables in the middle of the window, while a lesson's prediction is open.
class LessonTablesFeature : public Feature {
public:
    explicit LessonTablesFeature(const Workbench& bench);

private:
    void draw();

    PictureView* m_view;
};

}  // namespace joinlens
