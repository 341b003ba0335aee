#pragma once

#include "model/kylin/contexts.h"
#include "model/kylin/embedding.h"

namespace joinlens::kylin {

enum class JoinStatus { Matched, MatchedAfterRewrite, Unused, Failed };

/// What became of one of the model's joins, under the settings given.
struct JoinOutcome {
    JoinStatus status = JoinStatus::Unused;
    std::optional<JoinId> queryJoin;

    std::string why;
};

struct Reason {
    std::string message;
    SourceRange range = {};
};

/// One model against one context. A match does not mean that the results are the same.
struct Match {
    std::size_t model = 0;
    std::size_t context = 0;
    std::vector<std::string> tables;                           // The context's, by their aliases.
    bool strict = false;                                       // With the rewrite off.
    bool optimized = false;                                    // With it on.
    bool matches = false;                                      // Under the settings given.
    std::vector<std::pair<std::string, std::string>> aliases;  // Query to model, if it matches either way.
    std::vector<JoinOutcome> joins;
    std::vector<Reason> reasons;
};

/// For each model and, within it, each context.
std::vector<Match> matchModels(const BoundQuery& query, const Catalog& catalog, const std::vector<Model>& models,
                               const Settings& settings);

std::string_view statusName(JoinStatus status);
/// "SALES LEFT BUYER"
std::string describeJoin(const JoinGraph& graph, const GraphJoin& join);

}  // namespace joinlens::kylin
