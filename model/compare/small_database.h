#pragma once

#include "model/backends/memory/interpreter.h"
#include "model/compare/drawing.h"

#include <map>

namespace joinlens {

struct SmallTable {
    const Catalog* catalog = nullptr;
    TableId id{};
    std::vector<Row> rows = {};

    const Table& definition() const { return (*catalog)[id]; }
};

/// A few rows for the tables that some queries read, and for the tables that those refer to.
class SmallDatabase {
public:
    /// Another value in one cell, or in a new copy of its row.
    struct Change {
        std::size_t table = 0;
        std::size_t row = 0;
        int column = 0;
        Value value;
        bool inCopy = false;
    };

    /// Tables of the same name in different catalogs count as one.
    void addTable(const Catalog& catalog, TableId id);

    const std::vector<SmallTable>& tables() const { return m_tables; }
    std::size_t size() const;
    RowsOfTable reader(const Catalog& catalog) const;

    /// Replaces the rows with up to `mostRows` for each table, drawn from the hints.
    void fill(const Drawing& drawing, int mostRows);
    /// Replaces the rows with one for each table, all of which join and pass the filters as far as the hints tell.
    void fillMatching(const ColumnHints& hints);
    /// Replaces the rows with about that many in the table, and in the others with those that they need to join.
    void fillMany(const Drawing& drawing, const Table& table, int rows);
    /// Replaces the rows with those of these that fit their columns and keys.
    void fillWith(const Catalog& catalog, const std::map<TableId, std::vector<Row>>& rows, const Drawing& drawing);
    /// For each cell that the queries read: NULL, the values that it is compared with, and another.
    std::vector<Change> changesToTry(const Drawing& drawing) const;
    SmallDatabase changed(const Change& change, const Drawing& drawing) const;
    void dropRowsThatFailChecks(Interpreter& interpreter);
    /// Rows are numbered through the tables in turn.
    SmallDatabase keeping(const std::vector<bool>& kept) const;
    SmallDatabase reversed() const;
    /// With the first row of each table moved to its end.
    SmallDatabase rotated() const;
    /// The other declarations hold by construction, and still do when rows are taken away.
    bool respectsForeignKeys() const;

private:
    std::optional<std::size_t> indexOf(const Table& table) const;
    bool insert(std::size_t index, const Row& row, const Drawing& drawing, int depth);
    void addParents(std::size_t index, const Row& row, const Drawing& drawing, int depth);
    void mendKeys(const Drawing& drawing);
    bool hasParent(const SmallTable& table, const ForeignKey& key, const Row& row) const;

    std::vector<SmallTable> m_tables;
};

}  // namespace joinlens
