#pragma once

#include "model/backends/pushdown/link.h"
#include "model/run/backend.h"

#include <functional>
#include <memory>
#include <set>
#include <vector>

namespace joinlens::pushdown {

enum class Milestone {
    Join,          // One more is counted, or has its key table.
    AllButResult,  // And that may take very long, so the findings had better not wait for it.
};

/// Counts in an engine, where the rows stay. It sends only SELECTs, so the script's other statements change nothing.
class PushdownBackend final : public Backend {
public:
    /// Hears of a run that is still being opened.
    using Watcher = std::function<void(const SharedRun& soFar, Milestone reached)>;

    /// The script's tables must be those that `ServerTables` has found. The progress must outlive it.
    PushdownBackend(std::shared_ptr<Link> link, std::shared_ptr<const BoundScript> script, const Progress& progress,
                    Watcher watcher);

    Capabilities capabilities() const override { return {.previewsFixes = false}; }
    bool generatesRows() const override { return false; }
    /// It makes no rows here, so the budget does not bind it. Also throws `NotAsked` and `HugeStatement`.
    SharedRun open(std::shared_ptr<const BoundQuery> query, Budget budget) override;
    void follow(const BoundStatement& statement, const Run* run, Diagnostics& diagnostics) override;
    SharedGrid contents(TableId table, Fetch fetch) override;
    std::vector<Row> rowsOf(TableId table) override;
    std::vector<const InsertedRow*> originsOf(TableId /*table*/) const override { return {}; }

private:
    std::shared_ptr<Link> m_link;
    std::shared_ptr<const BoundScript> m_script;
    const Progress& m_progress;
    Watcher m_watcher;
    std::set<TableId> m_changed;
    std::optional<Diagnostic> m_obstacle;  // To every later query.
};

}  // namespace joinlens::pushdown
