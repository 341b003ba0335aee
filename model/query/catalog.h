#pragma once

#include "model/sql/syntax.h"

#include <climits>
#include <unordered_map>

namespace joinlens {

struct BoundQuery;

enum class TableId : int {};

enum class TableOrigin {
    Script,
    Outside,  // A data file, a model's table or another script.
    Inferred,
};

struct TableColumn {
    std::string name;
    Type type = Type::Unknown;
    std::string declaredType = {};
    Collation collation = Collation::Binary;
    bool notNull = false;
    bool autoNumbered = false;
    bool pseudo = false;  // ksqlDB's ROWTIME and the like, which `*` leaves out.
    std::shared_ptr<const BoundQuery> defaultValue = {};
};

struct ForeignKey {
    std::vector<int> columns;
    std::string parent;
    std::vector<std::string> parentColumns;  // Empty for the parent's primary key.
};

struct View {
    syntax::QueryId query{};
    std::vector<syntax::Name> columns;
};

struct Table {
    std::string database;
    std::string name;
    TableOrigin origin = TableOrigin::Script;
    std::vector<TableColumn> columns;
    std::vector<int> primaryKey;  // Not unique in a stream.
    std::vector<std::vector<int>> uniqueKeys;
    std::vector<ForeignKey> foreignKeys;
    std::vector<std::shared_ptr<const BoundQuery>> checkViolations;  // Each selects the rows that break a CHECK.
    std::optional<View> view;
    std::optional<std::size_t> dataSource;  // Which table of the data files supplies its rows.

    bool stream = false;
    Properties properties;

    SourceRange declaration;
    int visibleFrom = 0;  // Offsets in the script.
    int visibleUntil = INT_MAX;

    std::optional<int> findColumn(std::string_view wanted, Dialect dialect) const;
    /// The sets of columns in which no two rows agree.
    std::vector<std::vector<int>> keys() const;
    std::string property(const std::string& wanted) const;
    bool windowed() const { return properties.contains("WINDOW_TYPE"); }
};

Collation collationNamed(std::string_view name);
void addPseudoColumns(Table& table);

class Catalog {
public:
    explicit Catalog(Dialect dialect = Dialect::Standard) : m_dialect(dialect) {}

    TableId add(Table table);
    /// The table that this name denotes at this offset in the script.
    std::optional<TableId> find(std::string_view database, std::string_view name, int offset) const;
    std::optional<TableId> find(const syntax::Path& path, int offset) const;
    /// The parent table and its columns, if they exist at the end of the script.
    std::optional<std::pair<TableId, std::vector<int>>> target(const ForeignKey& key) const;
    std::vector<std::string> declaredNames(int offset) const;

    Table& operator[](TableId id) { return m_tables[id]; }
    const Table& operator[](TableId id) const { return m_tables[id]; }
    std::vector<TableId> ids() const { return m_tables.ids(); }
    std::size_t size() const { return m_tables.size(); }

private:
    Dialect m_dialect;
    StableIdVector<TableId, Table> m_tables;
    std::unordered_map<std::string, std::vector<TableId>> m_byName;
};

std::string databaseOf(const syntax::Path& path);

}  // namespace joinlens
