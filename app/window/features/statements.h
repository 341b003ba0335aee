#pragma once

#include "app/window/feature.h"
#include "model/connections/address.h"

#include <optional>

namespace joinlens {

class StatementsPanel;

/// A page with all that was sent to the engine, while there is one.
class StatementsFeature : public Feature {
public:
    explicit StatementsFeature(const Workbench& bench);

private:
    void followReport();

    StatementsPanel* m_panel;
    std::optional<Address> m_address;
};

}  // namespace joinlens
