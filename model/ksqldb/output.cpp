#include "model/present/output.h"
#include "model/base/text.h"
#include "model/ksqldb/replay_grids.h"
#include "model/session/ksqldb_stages.h"

#include <fmt/core.h>

namespace joinlens {

std::string testRunnerOutputs(const Report& report)
{
    std::string records;
    forEachOutput(report, true, [&records](const ksqldb::Event& event) {
        records += (records.empty() ? "\n    " : ",\n    ") + ksqldb::eventJson(event);
    });
    return "{\n  \"outputs\": [" + records + "\n  ]\n}\n";
}

std::string replayText(const QueryReport& query, std::size_t limit)
{
    if (!query.replay)
        return "\nThis query is not replayed, since it has an error.\n";
    const ksqldb::ReplayWords words = wordsOf(query);
    const ksqldb::QueryReplay& replay = *query.replay;
    std::string text = fmt::format("\nReplay: {} in, {} out\n", counted(replay.arrivals.size(), "record"),
                                   withThousands(std::ssize(replay.outputs)));
    for (int i = 0; i < static_cast<int>(std::min(replay.arrivals.size(), limit)); ++i) {
        text += fmt::format("  {} {} at {}, key {}: {}\n", ksqldb::ReplayWords::number(i), words.sourceOf(i).name,
                            ksqldb::timeText(replay.arrivals[i].record->timestamp), withHiddenShown(words.key(i)),
                            withHiddenShown(words.value(i)));
        for (const std::string& sentence : words.explain(i))
            text += "     " + sentence + "\n";
        const std::span<const ksqldb::Output> outputs = words.outputsOf(i);
        for (const ksqldb::Output& output : outputs.first(std::min(outputs.size(), limit)))
            text += fmt::format("     => at {}, key {}: {}\n", ksqldb::timeText(output.timestamp),
                                withHiddenShown(words.key(output)), withHiddenShown(words.value(output)));
    }
    if (replay.arrivals.size() > limit)
        text += fmt::format("  … and {} more (see --limit)\n", counted(replay.arrivals.size() - limit, "record"));
    if (const SharedGrid beside = besideGrid(query))
        text += "\nBeside plain SQL: " + besideSummary(query) + "\n" + tableText(*beside, limit);
    return text;
}

}  // namespace joinlens
