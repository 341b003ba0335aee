// A ksqlDB script as one graph of its sources and queries.

#pragma once

#include "model/base/tone.h"
#include "model/session/report.h"

#include <optional>
#include <string>
#include <vector>

namespace joinlens {

/// What a source or a query does with the record that is followed.
struct PipelineVisit {
    std::vector<std::string> sentences;
    std::vector<std::string> records;  // The first few that come out, each with its key.
    std::size_t recordCount = 0;
};

/// A source, or a query together with the source that it creates.
struct PipelineNode {
    std::string name;
    std::vector<Badge> badges;
    std::vector<std::string> clauses;  // Its joins, and what follows them.
    std::vector<std::string> repartitions;
    std::vector<std::string> storage;  // Its key, formats and partitions, unless it stores nothing.
    std::string topic;
    SourceRange statement;  // For an undeclared source, its first mention.
    std::optional<PipelineVisit> visit;
};

struct PipelineEdge {
    int from = 0;
    int to = 0;
    bool repartitioned = false;
    bool followed = false;  // The record passes along it.
};

struct Pipeline {
    std::vector<PipelineNode> nodes;  // In the order of the script.
    std::vector<PipelineEdge> edges;  // A query's inputs are in the order of its FROM.
    bool followsRecord = false;
    bool generatedRecords = false;
};

/// `followed` is one of the replay's events. Looking for it takes a pass over all records, so not on the UI thread.
Pipeline pipelineOf(const Report& report, std::optional<std::size_t> followed = {},
                    DataValues values = DataValues::Shown);

}  // namespace joinlens
