#pragma once

#include "model/backends/memory/interpreter.h"
#include "model/query/column_hints.h"

#include <random>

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
    /// Tables of the same name in different catalogs count as one.
    void addTable(const Catalog& catalog, TableId id);

    const std::vector<SmallTable>& tables() const { return m_tables; }
    std::size_t size() const;
    RowsOfTable reader(const Catalog& catalog) const;

    /// Replaces the rows with up to `mostRows` for each table, drawn from the hints.
    void fill(const ColumnHints& hints, std::mt19937& random, int mostRows);
    /// Replaces the rows with one for each table, all of which join and pass the filters as far as the hints tell.
    void fillMatching(const ColumnHints& hints);
    void dropRowsThatFailChecks(Interpreter& interpreter);
    /// Rows are numbered through the tables in turn.
    SmallDatabase keeping(const std::vector<bool>& kept) const;
    SmallDatabase reversed() const;
    /// The other declarations hold by construction, and still do when rows are taken away.
    bool respectsForeignKeys() const;

private:
    struct Style;

    std::optional<std::size_t> indexOf(const Table& table) const;
    Row randomRow(const Table& table, Style& style) const;
    bool insert(std::size_t index, Row row, Style& style, int depth);
    bool hasParent(const SmallTable& table, const ForeignKey& key, const Row& row) const;

    std::vector<SmallTable> m_tables;
};

}  // namespace joinlens
