// The tables that two queries share, with what their declarations promise.

#pragma once

#include "model/prove/plans/plan.h"

#include <deque>
#include <map>
#include <string>
#include <vector>

namespace joinlens::prove {

class Algebra;

struct StoredColumn {
    std::string name;
    Range range = Range::Any;
    bool notNull = false;
    const Symbol* comparedAs = nullptr;  // Null if equal values are identical.
};

struct StoredTable {
    struct Reference {
        std::vector<int> columns;
        const StoredTable* parent = nullptr;
        std::vector<int> parentColumns;  // A key of the parent.
    };

    std::string name;
    std::size_t number = 0;
    /// One more than is declared. The last stands for those of an undeclared table that no query names.
    std::vector<StoredColumn> columns = {};
    std::vector<std::vector<int>> keys = {};
    std::vector<Reference> references = {};

    /// "orders.id", "lines (order_id, position)"
    std::string describe(const std::vector<int>& some) const;
};

class StoredTables {
public:
    explicit StoredTables(Algebra& algebra) : m_algebra(algebra) {}

    /// Null if the other query's table of that name has other columns.
    const StoredTable* of(const Relation& relation, const Catalog& catalog);
    /// The rows of the last round of a recursion, which lies within `depth` others.
    const StoredTable* lastRound(std::size_t depth, std::size_t width);

private:
    StoredTable& add(const std::string& identity, const std::string& name);
    StoredTable& declared(const Catalog& catalog, TableId id, const std::string& database);
    void addReferences(StoredTable& stored, const Catalog& catalog, const Table& table);

    Algebra& m_algebra;
    std::deque<StoredTable> m_tables;
    std::map<std::string, StoredTable*> m_byIdentity;
};

}  // namespace joinlens::prove
