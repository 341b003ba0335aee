#pragma once

#include "model/base/attachments.h"
#include "model/sql/lexer.h"
#include "model/sql/syntax.h"

#include <climits>
#include <unordered_map>

namespace joinlens {

struct BoundQuery;
struct DeclaringFile;

enum class TableId : int {};

enum class TableOrigin {
    Script,
    Outside,  // A data file, a model's table or another script.
    Inferred,
};

struct TableColumn {
    std::string name;
    SqlType type = {};
    std::string declaredType = {};
    Collation collation = Collation::Binary;
    bool notNull = false;
    std::optional<Numbering> numbering = {};
    bool pseudo = false;  // An engine adds it, and `*` leaves it out.
    bool shownWithRows = true;
    std::shared_ptr<const BoundQuery> defaultValue = {};
    bool computed = false;
    bool namesCollation = false;  // Even a binary one can sort otherwise than the database's own.
    bool inferred = false;        // Nothing declares it.
    bool madeUp = false;          // Nothing names it. It is there so that the table has a column.
    bool mayBeOuter = false;      // It was first named bare in a subquery, which may have meant an outer table's.
    bool picked = false;  // It is only ever named bare, where another undeclared table may be the one to have it.
};

struct ForeignKey {
    std::vector<int> columns;
    std::string parent;
    std::vector<std::string> parentColumns;  // Empty for the parent's primary key.
    bool changesChildren = false;
    std::string parentDatabase = {};
    bool checksOldRows = true;  // It is not NOT VALID, or the like.
};

struct View {
    syntax::QueryId query{};
    std::vector<syntax::Name> columns;
    /// Of a materialized view: the offset at which it last took its rows.
    std::optional<int> filledAt;
    /// The views in the longest chain that ends in this one.
    int chainLength = 1;
    /// Whether the table's columns are all that its query gives, so that it can stand in for that query.
    bool columnsKnown = false;
};

struct Table {
    std::string database;
    std::string name;
    TableOrigin origin = TableOrigin::Script;
    std::vector<TableColumn> columns;
    std::vector<int> primaryKey;
    std::vector<std::vector<int>> uniqueKeys;
    std::vector<ForeignKey> foreignKeys;
    std::vector<std::shared_ptr<const BoundQuery>> checkViolations;  // Each selects the rows that break a CHECK.
    std::optional<View> view;
    std::optional<std::size_t> dataSource;  // Which table of the data files supplies its rows.
    std::shared_ptr<const DeclaringFile> declaredIn;
    /// Of a view in that file. It is run as a whole, and finds its tables by their names.
    std::shared_ptr<const BoundQuery> storedQuery;

    /// Of a table that the script creates from a query, whose columns are its first.
    std::shared_ptr<const BoundQuery> createdFrom;

    bool open = false;                  // It is declared, but not all of its columns are.
    bool appendOnly = false;            // It is a log, in which the primary key may repeat.
    bool includesParts = false;         // Its rows are mixed with those of its partitions or heirs.
    bool outdated = false;              // A statement that was skipped has changed its declaration.
    std::optional<int> changedAt = {};  // The offset of the last statement so far that changes its rows.
    Attachments attached;

    SourceRange declaration;
    int visibleFrom = 0;  // Offsets in the script.
    int visibleUntil = INT_MAX;

    /// Whether a name that none of its columns has is taken for one more.
    bool gainsColumns() const { return open || origin == TableOrigin::Inferred; }
    /// Whether its columns, or their types, are taken from their use.
    bool isPartlyInferred() const;
    /// That column, which is added if it is new.
    int inferColumn(const std::string& wanted, Dialect dialect);
    std::optional<int> findExactColumn(std::string_view wanted) const;
    /// That, or else the first whose name differs only in its case.
    std::optional<int> findColumn(std::string_view wanted) const;
    /// As the dialect compares names.
    std::optional<int> findColumn(std::string_view wanted, Dialect dialect) const;
    /// The sets of columns in which no two rows agree.
    std::vector<std::vector<int>> keys() const;
};

/// Columns that are taken to be unique, although the table does not declare that.
struct AssumedKey {
    TableId table{};
    std::vector<int> columns;

    bool operator==(const AssumedKey&) const = default;
};

class Catalog {
public:
    explicit Catalog(Dialect dialect = {}) : m_dialect(dialect) {}

    TableId add(Table table);
    /// The table that this name denotes at this offset in the script.
    std::optional<TableId> find(std::string_view database, std::string_view name, int offset) const;
    std::optional<TableId> find(const syntax::Path& path, int offset) const;
    /// The parent table and its columns, if they exist at the end of the script.
    std::optional<std::pair<TableId, std::vector<int>>> target(const ForeignKey& key) const;
    /// The foreign keys that point at the table, each with its own table.
    std::vector<std::pair<TableId, const ForeignKey*>> referencesTo(TableId parent) const;
    std::vector<std::string> declaredNames(int offset) const;

    /// From this offset on, names without a qualifier are looked for in these schemas first.
    void setSearchPath(int offset, std::vector<std::string> schemas) { m_searchPaths[offset] = std::move(schemas); }
    /// Where a table that is created at this offset goes. Empty for the default.
    std::string currentSchema(int offset) const;
    /// From this offset on, one of the engine's settings has this value.
    void configure(int offset, const syntax::Configure& setting) { m_settings[setting.name][offset] = setting.value; }
    /// Empty unless the script has set it by then.
    std::string setting(std::string_view name, int offset) const;

    Table& operator[](TableId id) { return m_tables[id]; }
    const Table& operator[](TableId id) const { return m_tables[id]; }
    std::vector<TableId> ids() const { return m_tables.ids(); }
    std::size_t size() const { return m_tables.size(); }

private:
    std::vector<std::string> searchPath(int offset) const;

    Dialect m_dialect;
    std::map<int, std::vector<std::string>> m_searchPaths;
    std::map<std::string, std::map<int, std::string>, std::less<>> m_settings;
    StableIdVector<TableId, Table> m_tables;
    std::unordered_map<std::string, std::vector<TableId>> m_byName;
};

/// All that stands before the last dot.
std::string databaseOf(const syntax::Path& path);
/// Whether the qualifier only spells out where a table without one would be.
bool isDefaultDatabase(std::string_view database);
/// "sales" may be short for "prod.sales".
bool mayBeSameDatabase(std::string_view a, std::string_view b);
/// As it has to be typed.
std::string spellQualifiedName(std::string_view database, std::string_view name, Dialect dialect);

}  // namespace joinlens
