#pragma once

#include "model/compare/compare.h"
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

/// The query against the query on the model's joins.
struct Audit {
    Comparison comparison;
    std::vector<std::string> assumptions;
};

/// One model against one context. A match does not mean that the results are the same.
struct Match {
    std::size_t model = 0;
    std::size_t context = 0;
    bool strict = false;        // With the rewrite off.
    bool optimized = false;     // With it on.
    bool matches = false;       // Under the settings given.
    bool snapshot = false;      // The context is one lookup table, read from its snapshot.
    bool view = false;          // The context is the model's own view.
    bool outOfService = false;  // The model answers nothing, whatever its joins.
    Mapping mapping;            // For a miss, the nearest.
    int obstacles = 0;          // How much would have to change for a match.
    std::vector<JoinOutcome> joins;
    std::vector<Reason> reasons;  // For a miss, the smallest obstacle comes first.

    // Added by the audit.
    std::shared_ptr<const Audit> audit;
    std::optional<Fix> rewrite;  // Proved equivalent, and matches.
    std::vector<std::string> advice;

    /// Whether it would answer with the rewrite on.
    bool canAnswer() const { return optimized && !outOfService; }
    bool mapsEveryTable() const { return !contains(mapping, unmapped); }
    bool usesFactTable() const { return snapshot || contains(mapping, 0); }
    bool givesOtherResults() const { return audit && audit->comparison.verdict == Verdict::Different; }
};

/// For each model and, within it, each context.
std::vector<Match> matchModels(const BoundQuery& query, const Contexts& contexts, std::span<const Model> models,
                               const Settings& settings);
/// Those that match come first, the sound before the unsound; then the misses by their obstacles.
std::vector<const Match*> nearestFirst(const std::vector<Match>& matches);

std::string_view statusName(JoinStatus status);
/// "matches after rewrite", "no match"
std::string_view matchVerdict(const Match& match);
/// A few words on why it misses.
std::string briefReason(const Match& match);
std::string adviceToSet(const std::vector<std::string>& settings);
/// "same results", "other results"
std::string_view resultsVerdict(const Match& match);

}  // namespace joinlens::kylin
