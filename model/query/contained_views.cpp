#include "model/query/contained_views.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace joinlens {

namespace {

/// For each name in a FROM of a statement that could be read, the offset of the last such statement.
std::map<std::string, int> lastUses(const syntax::Script& script)
{
    std::map<std::string, int> uses;
    for (const syntax::From& from : script.sources) {
        const auto* table = std::get_if<syntax::TableName>(&from.node);
        if (!table)
            continue;
        const auto statement = std::ranges::upper_bound(script.statements, from.range.begin, {},
                                                        [](const syntax::Statement& other) { return other.range.end; });
        if (statement != script.statements.end() && statement->query && !statement->broken)
            uses[nameKey(table->path.back().text, script.dialect)] = statement->range.begin;
    }
    return uses;
}

}  // namespace

std::set<int> containedViews(const BoundScript& script, int shownAt)
{
    std::map<std::string, int> uses = lastUses(*script.syntax);
    std::set<int> contained;
    int endOfLastView = 0;
    for (const syntax::Statement& statement : script.syntax->statements) {
        const auto* creation = std::get_if<syntax::Create>(&statement.action);
        if (!creation || creation->kind != syntax::Create::Kind::View)
            continue;
        // The cursor shows a query from the end of the one before to the end of its own last line.
        const bool mayBeShown =
            shownAt >= endOfLastView && std::cmp_less_equal(shownAt, script.text->find('\n', statement.range.end));
        if (!mayBeShown && uses[nameKey(creation->name.back().text, script.dialect)] > statement.range.begin)
            contained.insert(statement.range.begin);
        endOfLastView = statement.range.end;
    }
    return contained;
}

}  // namespace joinlens
