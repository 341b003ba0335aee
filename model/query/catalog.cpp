#include "model/query/catalog.h"

#include "model/base/text.h"

#include <array>

namespace joinlens {

std::optional<int> Table::findExactColumn(std::string_view wanted) const
{
    for (int i = 0; i < std::ssize(columns); ++i) {
        if (columns[i].name == wanted)
            return i;
    }
    return std::nullopt;
}

std::optional<int> Table::findColumn(std::string_view wanted) const
{
    if (const std::optional<int> exact = findExactColumn(wanted))
        return exact;
    for (int i = 0; i < std::ssize(columns); ++i) {
        if (equalsIgnoringCase(columns[i].name, wanted))
            return i;
    }
    return std::nullopt;
}

std::optional<int> Table::findColumn(std::string_view wanted, Dialect dialect) const
{
    return dialect->names.caseCounts ? findExactColumn(wanted) : findColumn(wanted);
}

bool Table::isPartlyInferred() const
{
    return gainsColumns() || std::ranges::any_of(columns, &TableColumn::inferred);
}

int Table::inferColumn(const std::string& wanted, Dialect dialect)
{
    if (const std::optional<int> known = findColumn(wanted, dialect))
        return *known;
    columns.push_back({.name = wanted, .inferred = true});
    return static_cast<int>(columns.size()) - 1;
}

std::vector<std::vector<int>> Table::keys() const
{
    std::vector<std::vector<int>> all = uniqueKeys;
    if (!primaryKey.empty() && !appendOnly)
        all.insert(all.begin(), primaryKey);
    return all;
}

std::string databaseOf(const syntax::Path& path)
{
    std::string database;
    for (std::size_t i = 0; i + 1 < path.size(); ++i)
        database += (i > 0 ? "." : "") + path[i].text;
    return database;
}

bool isDefaultDatabase(std::string_view database)
{
    return contains(std::array{"", "default", "public", "main", "dbo"}, asciiLower(database));
}

bool mayBeSameDatabase(std::string_view a, std::string_view b)
{
    const std::string first = "." + asciiLower(a);
    const std::string second = "." + asciiLower(b);
    return first.ends_with(second) || second.ends_with(first);
}

std::string spellQualifiedName(std::string_view database, std::string_view name, Dialect dialect)
{
    if (database.empty())
        return spellName(name, dialect);
    const std::size_t dot = std::min(database.find('.'), database.size());
    return spellName(database.substr(0, dot), dialect) + "."
           + spellQualifiedName(database.substr(std::min(dot + 1, database.size())), name, dialect);
}

std::vector<std::string> Catalog::searchPath(int offset) const
{
    const auto later = m_searchPaths.upper_bound(offset);
    return later == m_searchPaths.begin() ? std::vector<std::string>() : std::prev(later)->second;
}

std::string Catalog::currentSchema(int offset) const
{
    for (const std::string& schema : searchPath(offset)) {
        if (schema != "$user" && schema != "pg_catalog")
            return isDefaultDatabase(schema) ? "" : schema;
    }
    return {};
}

std::string Catalog::setting(std::string_view name, int offset) const
{
    const auto values = m_settings.find(name);
    if (values == m_settings.end())
        return {};
    const auto later = values->second.upper_bound(offset);
    return later == values->second.begin() ? std::string() : std::prev(later)->second;
}

TableId Catalog::add(Table table)
{
    std::vector<TableId>& sameName = m_byName[nameKey(table.name, m_dialect)];
    return sameName.emplace_back(m_tables.add(std::move(table)));
}

std::optional<TableId> Catalog::find(std::string_view database, std::string_view name, int offset) const
{
    const auto sameName = m_byName.find(nameKey(name, m_dialect));
    if (sameName == m_byName.end())
        return std::nullopt;
    const auto isVisible = [offset](const Table& table) {
        return table.visibleFrom <= offset && offset < table.visibleUntil;
    };
    if (database.empty()) {
        for (const std::string& schema : searchPath(offset)) {
            for (const TableId id : sameName->second) {
                const std::string& own = m_tables[id].database;
                if (isVisible(m_tables[id]) && m_tables[id].origin == TableOrigin::Script
                    && (equalsIgnoringCase(own, schema) || (own.empty() && isDefaultDatabase(schema))))
                    return id;
            }
        }
    }
    std::optional<TableId> best;
    int bestFit = 0;
    for (const TableId id : sameName->second) {
        const Table& table = m_tables[id];
        if (!isVisible(table))
            continue;
        const bool declared = table.origin != TableOrigin::Inferred;
        int fit = 0;
        const auto isDefault = [](std::string_view named) {
            return named.empty() || equalsIgnoringCase(named, "DEFAULT");
        };
        if (equalsIgnoringCase(table.database, database)
            || (!declared && isDefault(table.database) && isDefault(database)))
            fit = declared ? 5 : 1;
        else if (declared && mayBeSameDatabase(table.database, database))
            fit = 4;
        else if (declared
                 && (table.database.empty() || database.empty()
                     || (table.dataSource && (!table.declaredIn || isDefaultDatabase(table.database)))))
            fit = equalsIgnoringCase(table.database, "DEFAULT") || equalsIgnoringCase(table.database, "public") ? 3 : 2;
        if (fit > bestFit) {
            bestFit = fit;
            best = id;
        }
    }
    return best;
}

std::optional<TableId> Catalog::find(const syntax::Path& path, int offset) const
{
    return find(databaseOf(path), path.back().text, offset);
}

std::optional<std::pair<TableId, std::vector<int>>> Catalog::target(const ForeignKey& key) const
{
    const std::optional<TableId> parent = find("", key.parent, INT_MAX - 1);
    if (!parent)
        return std::nullopt;
    std::vector<int> columns = key.parentColumns.empty() ? m_tables[*parent].primaryKey : std::vector<int>();
    for (const std::string& name : key.parentColumns) {
        if (const auto column = m_tables[*parent].findColumn(name, m_dialect))
            columns.push_back(*column);
    }
    if (columns.size() != key.columns.size())
        return std::nullopt;
    return std::pair(*parent, columns);
}

std::vector<std::pair<TableId, const ForeignKey*>> Catalog::referencesTo(TableId parent) const
{
    std::vector<std::pair<TableId, const ForeignKey*>> references;
    for (const TableId id : ids()) {
        for (const ForeignKey& key : m_tables[id].foreignKeys) {
            if (nameKey(key.parent, m_dialect) == nameKey(m_tables[parent].name, m_dialect))
                references.emplace_back(id, &key);
        }
    }
    return references;
}

std::vector<std::string> Catalog::declaredNames(int offset) const
{
    std::vector<std::string> names;
    for (const Table& table : m_tables) {
        if (table.origin != TableOrigin::Inferred && table.visibleFrom <= offset && offset < table.visibleUntil)
            names.push_back(table.name);
    }
    return names;
}

}  // namespace joinlens
