#pragma once

#include "app/window/feature.h"

namespace joinlens {

class FindBar;

/// The editor's page: its marks, completion, find bar and title.
class EditingFeature : public Feature {
public:
    explicit EditingFeature(const Workbench& bench);

    Actions historyActions();
    Actions findActions();
    Actions writingActions();

private:
    void showMarks();
    void showTitle();

    FindBar* m_findBar;
};

}  // namespace joinlens
