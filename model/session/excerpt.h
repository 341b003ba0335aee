// One statement with all that it needs, as a script that stands alone.

#pragma once

#include "model/session/report.h"

#include <optional>
#include <string>
#include <vector>

namespace joinlens {

/// For each table, the places of some of its rows, in order.
using KeptRows = std::vector<std::vector<std::size_t>>;

class Excerpt {
public:
    struct Link {
        ForeignKey key;
        std::size_t parent = 0;
        std::vector<int> parentColumns;
        std::vector<std::optional<std::size_t>> parentRows = {};  // Empty for a key with a NULL, and an orphan.
        std::vector<std::size_t> orphans = {};
    };

    /// A table with only some of its columns.
    struct Part {
        TableId id{};
        std::string database;
        std::vector<int> columns = {};
        std::vector<Row> rows = {};
        std::vector<Link> links = {};  // Its foreign keys to itself and to the parts before it.
    };

    /// Tables keep their keys and the columns that the query or `moreSql` names, and lose a foreign key that their rows
    /// break. Without `moreSql` they lose nothing. Throws `SqlError`.
    Excerpt(const Report& report, const QueryReport& query, const std::optional<std::string>& moreSql,
            const Progress& progress);

    const std::vector<Part>& parts() const { return m_parts; }
    const std::string& nameOf(const Part& part) const { return m_script.catalog[part.id].name; }
    KeptRows allRows() const;
    /// Whether each row that has a parent keeps it.
    bool respectsForeignKeys(const KeptRows& kept) const;
    std::string script(const KeptRows& kept) const;

private:
    void addPart(TableId id, const std::string& database, std::vector<TableId>& open);
    void readRows(Part& part, const Grid& grid, const std::optional<std::string>& moreSql, const Progress& progress);
    void addLinks(std::size_t index);
    std::string declarationOf(const Part& part, const std::vector<std::size_t>& kept) const;

    const QueryReport& m_query;
    const BoundScript& m_script;
    bool m_keepsAll;
    std::vector<Part> m_parts;
};

}  // namespace joinlens
