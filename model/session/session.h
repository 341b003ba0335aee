#pragma once

#include "model/session/finding_groups.h"
#include "model/session/inputs.h"
#include "model/session/request.h"

#include <functional>
#include <set>

namespace joinlens {

class KeptResults;

/// The one way from a document to its report, for the window, every command and the tests. It keeps what it has read
/// from files, and what it has computed from them. For one thread at a time, and not the UI's. Cancelling throws
/// `Interrupted`.
class Session {
public:
    struct Watcher {
        /// Gets the report each time that it has grown, the whole one included. The first is only the analysis.
        std::function<void(const SharedReport&)> publish = {};
        /// If set, only this stops the reading of files, so that an edit need not.
        const Progress* loading = nullptr;
    };

    SharedReport report(const Request& request, const Progress& progress, const Watcher& watcher);
    /// It connects to nothing yet.
    Inputs inputs(const Request& request, const Progress& progress);
    /// What the results take up that it keeps for later reports.
    std::size_t keptBytes() const;

private:
    InputCache m_inputs;
    std::shared_ptr<KeptResults> m_kept;
    std::set<std::weak_ptr<DataTable>, std::owner_less<>> m_keptFrom;
    std::shared_ptr<ServerAccess> m_server;
};

/// From a session of its own, which keeps nothing.
SharedReport reportOn(const Request& request, const Progress& progress = Progress());
/// For one of many scripts whose files have been read once for all. Several threads may call it if there is no data.
SharedReport reportOn(const Request& request, const Inputs& inputs, const Progress& progress);

/// The query as it is without any rows: no counts, and only the findings that need none.
QueryReport withoutData(const QueryReport& query);

struct FindingScript {
    std::string text;
    std::size_t rows = 0;
};

/// A script that stands alone, with the query and a few of its own rows. It has been run, and gave that finding.
/// Not for the UI thread. Throws `SqlError`, which says why there is none.
FindingScript findingAsScript(const Report& report, const QueryReport& query, const FindingGroup& finding,
                              const Progress& progress);

}  // namespace joinlens
