#pragma once

#include "app/window/feature.h"

#include <QAction>

namespace joinlens {

/// Compares the query at the cursor with another, in a window of its own.
class ComparingFeature : public Feature {
public:
    explicit ComparingFeature(const Workbench& bench) : Feature(bench) {}

    QAction* compareAction();

private:
    void compare();
};

}  // namespace joinlens
