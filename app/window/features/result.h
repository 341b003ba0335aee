#pragma once

#include "app/window/feature.h"
#include "views/widgets/latest_task.h"

#include <string>

namespace joinlens {

/// The query's result. After a fix it marks the rows that are gained and lost.
class ResultFeature : public Feature {
public:
    explicit ResultFeature(const Workbench& bench);

private:
    void showResult();
    void show(const Listing& rows, const std::string& caption);

    GridView* m_view;
    SharedGrid m_beforeFix;
    LatestTask m_comparing;
};

}  // namespace joinlens
