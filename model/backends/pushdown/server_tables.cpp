#include "model/backends/pushdown/server_tables.h"

#include "model/backends/pushdown/query_text.h"
#include "model/connections/single_select.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens::pushdown {

namespace {

/// Marks a table as the server's.
struct OnServer {
    std::string name;
};

std::vector<syntax::Path> tablesNamedIn(const syntax::Script& script)
{
    std::vector<syntax::Path> paths;
    for (const syntax::From& from : script.sources) {
        if (const auto* table = std::get_if<syntax::TableName>(&from.node))
            paths.push_back(table->path);
    }
    for (const syntax::Statement& statement : script.statements) {
        if (const auto* insertion = std::get_if<syntax::Insert>(&statement.action))
            paths.push_back(insertion->name);
    }
    return paths;
}

bool isScriptsOwn(const syntax::Script& script, std::string_view name)
{
    const auto isIt = [name](const syntax::Cte& cte) { return equalsIgnoringCase(cte.alias.name.text, name); };
    return std::ranges::any_of(script.queries,
                               [&](const syntax::Query& query) { return std::ranges::any_of(query.ctes, isIt); });
}

syntax::Path pathOf(const ListedTable& table)
{
    syntax::Path path{{.text = table.name, .range = {}, .quoted = true}};
    if (!table.isFoundUnqualified)
        path.insert(path.begin(), {.text = table.schema, .range = {}, .quoted = true});
    return path;
}

std::string keyOf(const syntax::Path& path)
{
    std::string key;
    for (const syntax::Name& part : path)
        key += quotedWith(part.text, part.quoted ? '"' : '\'');
    return key;
}

}  // namespace

std::shared_ptr<const std::vector<ListedTable>> ServerTables::list(Link& link, const Progress& progress)
{
    if (m_list)
        return m_list;
    std::vector<ListedTable> tables;
    try {
        link.lookUp(
            "Listing the tables", [&](Connection& connection) { tables = connection.tables(progress); }, progress);
    } catch (const StatementError&) {
        // The log has the cause. One who may not list the tables may still read some.
        progress.check();
    }
    return m_list = std::make_shared<const std::vector<ListedTable>>(std::move(tables));
}

ServerTables::Found ServerTables::describe(const syntax::Script& script, const std::vector<ListedTable>& wanted,
                                           Search search, Link& link, const Progress& progress)
{
    std::vector<syntax::Path> paths = tablesNamedIn(script);
    std::ranges::transform(wanted, std::back_inserter(paths), pathOf);
    std::ranges::stable_sort(paths, {}, &syntax::Path::size);
    const auto isListed = [&](std::string_view name) {
        return std::ranges::any_of(*list(link, progress),
                                   [name](const ListedTable& table) { return equalsIgnoringCase(table.name, name); });
    };

    Found found;
    std::set<std::pair<std::string, std::string>> added;
    for (const syntax::Path& path : paths) {
        const syntax::Name& name = path.back();
        const std::string key = keyOf(path);
        if (!m_described.contains(key)) {
            if (search == Search::Known)
                continue;
            if (path.size() == 1 && !isListed(name.text)
                && (search == Search::Listed || isScriptsOwn(script, name.text)))
                continue;
            Description description;
            try {
                link.lookUp(
                    "Looking up " + name.text,
                    [&](Connection& connection) { description.table = connection.describe(path, progress); }, progress);
            } catch (const StatementError& error) {
                description.failure = error.what();
            }
            m_described[key] = std::move(description);
        }
        const Description& description = m_described.at(key);
        if (!description.failure.empty()) {
            found.notices.push_back(
                {"not-described", Severity::Info,
                 fmt::format("{} cannot look {} up: {}", link.name(), name.text, description.failure), name.range});
        }
        if (!description.table)
            continue;
        // A table is known by the qualifier that finds it on the server, so that the catalog finds the same one.
        Table table = *description.table;
        if (!added.emplace(table.database, table.name).second)
            continue;
        const Dialect dialect = link.engine().dialect;
        std::string exact = quotedName(table.name, dialect);
        // The engine's name for its schema may have the catalog before it.
        const std::string schema =
            path.size() > 2 ? table.database.substr(table.database.find('.') + 1) : table.database;
        if (path.size() > 1)
            exact.insert(0, quotedName(schema, dialect) + ".");
        if (path.size() > 2)
            exact.insert(0, quotedName(path[0].exact(), dialect) + ".");
        table.attached.set(OnServer{std::move(exact)});
        table.database = databaseOf(path);
        found.tables.push_back(std::move(table));
    }
    return found;
}

std::optional<Table> ServerTables::describeQuery(const Table& named, const std::string& sql, Search search, Link& link,
                                                 const Progress& progress)
{
    if (m_described.contains(sql) || search == Search::Known)
        return m_described.contains(sql) ? m_described.at(sql).table : std::nullopt;
    const std::string query = "(" + withoutComments(sql, link.engine().dialect) + ")";
    Description description;
    const auto ask = [&](Connection& connection) {
        constexpr double seconds = 60;
        Table table;
        table.origin = TableOrigin::Outside;
        table.database = named.database;
        table.name = named.name;
        table.attached.set(OnServer{query});
        for (const AnswerColumn& column : connection.select(
                 "SELECT * FROM " + query + " described LIMIT 0", seconds, [](const Row&) {}, progress))
            table.columns.push_back({.name = column.name, .type = column.type});
        description.table = std::move(table);
    };
    try {
        link.lookUp("Looking up " + named.name, ask, progress);
    } catch (const StatementError& error) {
        description.failure = error.what();
    }
    return (m_described[sql] = std::move(description)).table;
}

const std::string& nameOnServer(const Table& table)
{
    return table.attached.find<OnServer>()->name;
}

const Table* serverTableOf(const Catalog& catalog, TableId id)
{
    const Table& table = catalog[id];
    if (table.attached.find<OnServer>())
        return &table;
    if (table.origin != TableOrigin::Script || table.createdFrom || table.view)
        return nullptr;
    const std::optional<TableId> replaced = catalog.find(table.database, table.name, 0);
    return replaced && catalog[*replaced].attached.find<OnServer>() ? &catalog[*replaced] : nullptr;
}

}  // namespace joinlens::pushdown
