#include "model/project/completion.h"

#include "model/sql/lexer.h"

namespace joinlens {

std::vector<std::string> completions(const Report& report, int offset, std::string_view qualifier,
                                     std::string_view typed)
{
    const Catalog& catalog = report.script->catalog;
    std::map<std::string, std::string> found;
    const auto offer = [&](const std::string& name, bool inferred) {
        // An inferred name may be nothing but the word that is being typed.
        const bool fits = equalsIgnoringCase(std::string_view(name).substr(0, typed.size()), typed);
        if (fits && !name.empty() && !(inferred && name.size() == typed.size()))
            found.try_emplace(asciiUpper(name), spellName(name, report.script->dialect));
    };
    if (const std::optional<std::size_t> index = report.queryAt(offset)) {
        for (const Relation& relation : report.queries[*index].query().relations) {
            const bool inferred = relation.isTable() && catalog[relation.table].origin == TableOrigin::Inferred;
            if (qualifier.empty() || equalsIgnoringCase(qualifier, relation.alias)) {
                for (const RelationColumn& column : relation.columns)
                    offer(column.name, inferred);
            }
            if (qualifier.empty()) {
                offer(relation.alias, inferred && relation.alias == relation.name);
                offer(relation.name, inferred);
            }
        }
    }
    for (const TableId id : catalog.ids()) {
        const Table& table = catalog[id];
        if (table.origin != TableOrigin::Inferred
            && (qualifier.empty() || equalsIgnoringCase(qualifier, table.database)))
            offer(table.name, false);
        if (equalsIgnoringCase(qualifier, table.name)) {
            for (const TableColumn& column : table.columns)
                offer(column.name, table.origin == TableOrigin::Inferred);
        }
    }
    if (report.server && report.server->tables) {
        for (const ListedTable& table : *report.server->tables) {
            if (qualifier.empty())
                offer(table.isFoundUnqualified ? table.name : table.schema, false);
            else if (equalsIgnoringCase(qualifier, table.schema))
                offer(table.name, false);
        }
    }
    std::vector<std::string> names;
    names.reserve(found.size());
    for (auto& entry : found)
        names.push_back(std::move(entry.second));
    return names;
}

}  // namespace joinlens
