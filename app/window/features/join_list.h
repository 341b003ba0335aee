#pragma once

#include "app/window/feature.h"

namespace joinlens {

class JoinsPanel;

/// The list of joins, in step with the editor and the tree. It comes to the front when a query has several.
class JoinListFeature : public Feature {
public:
    explicit JoinListFeature(const Workbench& bench);

private:
    void showJoins();

    JoinsPanel* m_list;
    bool m_hadSeveral = false;
};

}  // namespace joinlens
