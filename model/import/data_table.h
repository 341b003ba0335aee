#pragma once

#include "model/base/progress.h"

#include "model/query/catalog.h"

#include <set>

namespace joinlens {

// Only the readers and the memory backend see into these.
struct ColumnView;
struct RowTable;
using SharedTable = std::shared_ptr<const RowTable>;

/// The rows of one table cannot be had as they are declared. The rest of its file can.
class BadRows : public FileError {
public:
    using FileError::FileError;
};

struct WantedColumn {
    int column = 0;  // In the file's own definition.
    SqlType type;
};
using WantedColumns = std::vector<WantedColumn>;

/// What the user should know about the way in which some columns are read.
struct ReadingNotes {
    std::vector<std::string> notices;
    std::optional<std::string> ambiguity;  // They cannot be read until an option says how.
};

/// A table in a data file. For one thread at a time.
class DataTable {
public:
    DataTable(Table definition, std::string path) : m_definition(std::move(definition)), m_path(std::move(path)) {}
    virtual ~DataTable() = default;

    /// With the types that the file gives, or that are guessed.
    const Table& definition() const { return m_definition; }
    const std::string& path() const { return m_path; }
    /// Unknown for a view that has not been read.
    virtual std::optional<std::size_t> size() const = 0;
    /// Whether `read` may have to go back to the file.
    virtual bool readsLazily() const { return false; }
    virtual bool hasRead(int /*column*/) const { return true; }
    /// Whether there is a preview, in which guesses can be overridden.
    virtual bool hasOptions() const { return false; }
    /// If not, a declaration names them in their order.
    virtual bool namesItsColumns() const { return true; }

    /// These two throw `FileError`.
    virtual SharedTable read(const WantedColumns& columns, const Progress& progress) = 0;
    virtual ReadingNotes notes(const WantedColumns& /*columns*/, const Progress& /*progress*/) { return {}; }

protected:
    Table m_definition;

private:
    std::string m_path;
};

using DataTables = std::vector<std::shared_ptr<DataTable>>;

/// A script or a schema may declare a file's table with other types, or with only some of its columns.
/// Throws `SqlError` for a column that the file lacks.
WantedColumns columnsAsDeclared(const DataTable& file, const Table& declared);
/// With `needed`, a file that reads lazily leaves the other columns unread. Throws `SqlError` and `FileError`.
SharedTable rowsAsDeclared(DataTable& file, const Table& declared, const std::optional<std::set<int>>& needed,
                           const Progress& progress);

/// The value as a column of this type holds it, if it fits.
std::optional<Value> storedAs(const SqlType& type, ValueView value);
/// The values of a column that has a type in its file, as the wanted type. Throws `BadRows`.
ColumnView retyped(const DataTable& file, const WantedColumn& wanted, const ColumnView& values,
                   const Progress& progress);

}  // namespace joinlens
