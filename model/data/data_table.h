#pragma once

#include "model/data/columns.h"
#include "model/data/progress.h"
#include "model/query/catalog.h"

#include <functional>

namespace joinlens {

/// A table in a data file. Its rows are read when they are first needed, and then kept.
class DataTable {
public:
    using Reader = std::function<SharedTable(const Progress&)>;

    DataTable(Table definition, std::string path, std::optional<std::size_t> size, Reader reader)
        : m_definition(std::move(definition)), m_path(std::move(path)), m_size(size), m_reader(std::move(reader))
    {
    }

    DataTable(Table definition, std::string path, SharedTable rows)
        : m_definition(std::move(definition)), m_path(std::move(path)), m_rows(std::move(rows))
    {
    }

    /// True for the tables of a database.
    bool readsLazily() const { return m_reader != nullptr; }
    const Table& definition() const { return m_definition; }
    const std::string& path() const { return m_path; }
    /// Unknown for a view that has not been read.
    std::optional<std::size_t> size() const { return m_rows ? m_rows->size : m_size; }
    SharedTable rowsIfRead() const { return m_rows; }

    /// Throws `FileError`.
    SharedTable rows(const Progress& progress)
    {
        if (!m_rows)
            m_rows = m_reader(progress);
        return m_rows;
    }

private:
    Table m_definition;
    std::string m_path;
    std::optional<std::size_t> m_size;
    Reader m_reader;
    SharedTable m_rows;
};

using DataTables = std::vector<std::shared_ptr<DataTable>>;

}  // namespace joinlens
