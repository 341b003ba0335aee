#pragma once

#include "model/import/data_table.h"

#include <functional>
#include <map>

namespace joinlens {

namespace duck {
class Instance;
}

/// A table that DuckDB reads from its file: into our columns as they are wanted, or for each statement that it runs.
class ScannedTable : public DataTable {
public:
    /// The parts of a SELECT.
    struct Scan {
        std::string from;
        std::vector<std::string> values = {};
    };

    ScannedTable(std::string name, std::string path);

    /// For an instance that may open `scannedFile`. A value that does not fit its wanted type fails the statement that
    /// reads it. Throws `FileError`.
    virtual Scan scan(duck::Instance& duckdb, const WantedColumns& columns, const Progress& progress) = 0;
    virtual std::string scannedFile() const { return path(); }
    /// Whether a run in memory has room for all of its rows.
    virtual bool fitsIn(std::size_t maxMemory) const;

    std::optional<std::size_t> size() const override { return m_size; }
    bool readsLazily() const override { return true; }
    bool hasRead(int column) const override { return m_columns.contains(column); }
    SharedTable read(const WantedColumns& columns, const Progress& progress) override;

protected:
    /// Gives the value of a text as a column's type holds it. Throws `FileError` if it has none.
    using TextReader = std::function<Value(std::string_view text, const Progress& progress)>;

    /// Runs the work in a DuckDB of its own, whose errors become the file's.
    void withDuckDb(const std::function<void(duck::Instance&)>& work) const;
    SharedTable fetch(const WantedColumns& columns, const Progress& progress);
    /// SQL for a value that has its column's own type, as the wanted one.
    std::string asWanted(duck::Instance& duckdb, const std::string& value, const WantedColumn& wanted) const;
    /// SQL that hands a text to the reader. DuckDB's own casts would round, and drop zeros and spaces.
    static std::string readBy(duck::Instance& duckdb, const std::string& text, const SqlType& type, TextReader reader);
    /// Whether DuckDB's column of that type would hold the very value.
    static bool holdsExactly(const SqlType& type, ValueView value);

    std::optional<std::size_t> m_size;
    std::size_t m_textBytes = 0;  // About what its values take in memory beside their places.

private:
    std::string m_stamp;
    std::map<int, std::shared_ptr<const ColumnView>> m_columns;
};

/// Throws `FileError` if DuckDB's library is missing. `why` is a clause such as "Parquet is read by DuckDB".
void requireDuckDb(const std::string& path, std::string_view why);

}  // namespace joinlens
