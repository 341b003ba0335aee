#pragma once

#include "app/window/feature.h"

#include <QAction>

namespace joinlens {

/// Compares the query at the cursor with another, in a window of its own.
class ComparingFeature : public Feature {
public:
    ComparingFeature(const Workbench& bench, std::optional<std::size_t> maxMemory)
        : Feature(bench), m_maxMemory(maxMemory)
    {
    }

    QAction* compareAction();

private:
    void compare();

    std::optional<std::size_t> m_maxMemory;
};

}  // namespace joinlens
