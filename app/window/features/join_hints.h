#pragma once

#include "app/window/feature.h"
#include "views/widgets/latest_task.h"

#include <optional>
#include <string>
#include <utility>

namespace joinlens {

class SourcesPanel;

/// Suggests how two tables join: for a pair that is chosen in Sources, and after ON in the editor.
class JoinHintsFeature : public Feature {
public:
    JoinHintsFeature(const Workbench& bench, SourcesPanel& sources);

private:
    void answer();
    void complete(const SharedReport& report, int offset);
    void suggest(const SharedReport& report, const std::pair<std::string, std::string>& tables);

    // Each waits for the report that has its rows.
    std::optional<int> m_offset;
    std::optional<std::pair<std::string, std::string>> m_tables;
    LatestTask m_task;
};

}  // namespace joinlens
