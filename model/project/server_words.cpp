#include "model/project/server_words.h"

#include "model/base/hidden_characters.h"
#include "model/base/text.h"

#include <fmt/core.h>

namespace joinlens {

bool isOfDataFiles(const Address& address)
{
    return address.engine->isInProcess && address.database.empty();
}

std::string destinationOf(const Address& address)
{
    const Engine& engine = *address.engine;
    std::string text = std::string(engine.title) + " on ";
    if (engine.isInProcess) {
        text += isOfDataFiles(address) ? "the data files" : address.database;
    } else {
        text += address.host.empty() ? "the default host" : address.host;
        text += address.port == 0 ? "" : fmt::format(":{}", address.port);
        text += " as " + (address.user.empty() ? "the default user" : address.user);
        text += address.database.empty() ? "" : ", database " + address.database;
    }
    // An option may lead somewhere else than the host says.
    for (const auto& [name, value] : address.options)
        text += fmt::format(", {}={}", name, value);
    return withHiddenShown(text);
}

std::string counterOf(const ServerReport& server)
{
    return server.version.empty() ? std::string(server.address.engine->title) : server.version;
}

bool awaitsCounts(const Report& report)
{
    return report.server && report.server->state != ServerReport::State::Counted;
}

std::string countingOf(const Report& report, const QueryReport& query)
{
    if (!report.server)
        return {};
    const std::size_t all = query.query().joins.size();
    const std::size_t done = query.summary ? query.summary->joins.size() : 0;
    if (!query.summary || (done == 0 && awaitsCounts(report)))
        return "not counted";
    const std::string byWhom = "counted by " + counterOf(*report.server);
    if (done < all)
        return fmt::format("{} of {} {}", done, counted(all, "join"), byWhom);
    return awaitsCounts(report) ? "joins " + byWhom + ", checks unfinished" : byWhom;
}

std::string sampleNoteOf(const JoinSummary& join)
{
    if (!join.keyTable || !join.keyTable.grid->isSample())
        return {};
    return "sample of the " + counted(join.counts.outputRows, "row") + "; the counts are of all";
}

}  // namespace joinlens
