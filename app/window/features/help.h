#pragma once

#include "app/window/feature.h"

namespace joinlens {

class ManualDialog;

/// The manual, the list of shortcuts, and what the program is.
class HelpFeature : public Feature {
public:
    explicit HelpFeature(const Workbench& bench) : Feature(bench) {}

    Actions helpActions();
    QAction* aboutAction();

private:
    void showManual();
    void showShortcuts();
    void showAbout();

    ManualDialog* m_manual = nullptr;  // Kept once it is made, so that it opens where it was left.
};

}  // namespace joinlens
