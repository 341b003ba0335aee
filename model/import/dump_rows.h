#pragma once

#include "model/columns/columns.h"
#include "model/import/dump_contents.h"
#include "model/query/catalog.h"

namespace joinlens {

/// Reads the rows of one table from a dump, straight into its declared types.
/// A value that cannot be read spoils only its column.
class DumpRows {
public:
    DumpRows(const Table& table, std::string_view text, DumpFlavour flavour, const std::string& path);

    /// The rows of an heir may have more columns. Throws `BadRows` if the block is not a list of rows for this table.
    void add(const RowBlock& block, bool ofHeir, const Progress& progress);
    /// Throws `BadRows` if the rows break a unique key, as those of INSERT OR REPLACE may.
    SharedTable finish(std::vector<std::string>& notices, const Progress& progress) &&;

private:
    struct Target {
        Column values = {};
        std::optional<SqlError> failure = {};
        std::optional<int> zeroDateAt = {};
    };

    static constexpr int noColumn = -1;

    void addCopyLines(SourceRange range, const std::vector<int>& columns, const Progress& progress);
    void addValues(SourceRange range, const std::vector<int>& columns, const Progress& progress);
    void addValue(DumpLexer& lexer, int column, int offset);
    std::optional<Value> takeLiteral(DumpLexer& lexer, const SqlType& type) const;
    void store(int column, ValueView value, int offset);
    void spoil(int column, int offset, const std::string& reason);
    void requireUnique(const Columns& columns, const std::vector<int>& key, const Progress& progress) const;
    void endRow(std::size_t values, std::size_t columns, int offset);

    const Table& m_table;
    std::string_view m_text;
    DumpFlavour m_flavour;
    const std::string& m_path;
    std::vector<Target> m_targets;
    std::size_t m_size = 0;
};

/// For rows that list no columns: how many values the first has.
std::size_t widthOf(const RowBlock& block, std::string_view text, DumpFlavour flavour);

}  // namespace joinlens
