#include "model/kylin/join_graph.h"

#include "model/base/text.h"

#include <fmt/core.h>

namespace joinlens::kylin {

std::vector<int> joinsInOrder(const JoinGraph& graph)
{
    std::vector<int> order;
    std::vector<bool> placed(graph.tables.size());
    placed[0] = true;
    for (std::size_t round = 0; order.size() < graph.joins.size() && round < graph.joins.size(); ++round) {
        for (int i = 0; i < std::ssize(graph.joins); ++i) {
            if (placed[graph.joins[i].parent] && !placed[graph.joins[i].child]) {
                placed[graph.joins[i].child] = true;
                order.push_back(i);
            }
        }
    }
    return order;
}

std::string nameOf(const JoinGraph& graph, int table)
{
    const GraphTable& named = graph.tables[table];
    const bool once = std::ranges::count(graph.tables, named.identity, &GraphTable::identity) == 1;
    return once ? named.identity.substr(named.identity.find('.') + 1) : named.alias;
}

bool isNormalized(const JoinGraph& graph, int join)
{
    const auto above = std::ranges::find(graph.joins, graph.joins[join].parent, &GraphJoin::child);
    return graph.joins[join].normalized
           || (above != graph.joins.end() && isNormalized(graph, static_cast<int>(above - graph.joins.begin())));
}

std::string aliasesOf(const JoinGraph& graph)
{
    std::vector<std::string> aliases;
    for (const GraphTable& table : graph.tables)
        aliases.push_back(table.alias);
    return shortened(joined(aliases, ", "), 60);
}

std::string describeJoin(const JoinGraph& graph, const GraphJoin& join)
{
    return fmt::format("{} {} {}", nameOf(graph, join.parent), joinKeyword(join.kind), nameOf(graph, join.child));
}

std::string keysOf(const JoinGraph& graph, const GraphJoin& join)
{
    std::vector<std::string> terms;
    if (join.assumedKeys)
        return "assumed keys";
    for (std::size_t i = 0; i < join.parentColumns.size(); ++i)
        terms.push_back(fmt::format("{}.{} = {}.{}", graph.tables[join.parent].alias, join.parentColumns[i],
                                    graph.tables[join.child].alias, join.childColumns[i]));
    if (!join.nonEqui.empty())
        terms.push_back(shortened(join.nonEquiSql, 160));
    return joined(terms, " AND ");
}

std::string identityOf(std::string_view database, std::string_view table)
{
    return asciiUpper(database.empty() ? "DEFAULT" : database) + "." + asciiUpper(table);
}

}  // namespace joinlens::kylin
