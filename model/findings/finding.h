#pragma once

#include "model/findings/wording.h"
#include "model/nulls/effective_joins.h"
#include "model/query/describe.h"
#include "model/run/run.h"

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace joinlens {

/// Which part of the window explains it, beside the list of findings.
enum class Topic { General, JoinType, RecordKey, DataFile };

struct FindingKind {
    std::string_view code;
    std::string_view title = {};  // A few words. Without them it is called a notice or an error.
    Topic topic = Topic::General;
};

/// What the rules look at.
struct FindingInput {
    const BoundQuery& query;
    const Catalog& catalog;
    const JoinVerdicts& verdicts;
    const Progress& progress;
    /// Null unless the query ran on the user's own data. Generated rows never lead to a warning.
    const Run* run = nullptr;

    std::optional<JoinCounts> counts(JoinId id) const { return run ? run->counts(id) : std::nullopt; }
};

struct Finding {
    Severity severity = Severity::Warning;
    SourceRange range = {};
    /// A value that holds what was found, and words it when it is called.
    std::function<std::string(const Wording&)> facts = {};
    std::vector<Fix> fixes = {};
};

using Findings = std::vector<Finding>;

/// One file of `rules` holds each.
struct FindingRule {
    FindingKind kind;
    Findings (*find)(const FindingInput& input) = nullptr;
    bool needsRun = false;
};

}  // namespace joinlens
