#pragma once

#include "model/import/cell_table.h"
#include "model/import/loaded_file.h"
#include "model/import/scanned_table.h"

namespace joinlens {

/// A delimited file that stays on disk. Our reader settles on its head how it is written, DuckDB splits it, and our
/// code converts each cell that is not text.
class LargeTextTable final : public ScannedTable {
public:
    /// Throws `FileError`, also if DuckDB would split the head in another way than we do.
    LargeTextTable(const DataFile& file, std::size_t headBytes, const Progress& progress);

    CellTable& head() { return *m_head; }
    const std::vector<std::string>& notices() const { return m_notices; }

    Scan scan(duck::Instance& duckdb, const WantedColumns& columns, const Progress& progress) override;
    bool fitsIn(std::size_t /*maxMemory*/) const override { return false; }
    bool hasOptions() const override { return true; }
    bool namesItsColumns() const override { return m_head->namesItsColumns(); }
    SharedTable read(const WantedColumns& columns, const Progress& progress) override;
    ReadingNotes notes(const WantedColumns& columns, const Progress& progress) override;

private:
    std::string decodedHead(std::size_t headBytes, const Progress& progress);
    void findLayout(const CellGrid& cells, const WrittenTable& head);
    void requireSameSplit(const Progress& progress);
    std::string readerSql(duck::Instance& duckdb) const;
    std::string valueSql(duck::Instance& duckdb, const WantedColumn& wanted, const Progress& progress);

    ImportOptions m_options;  // With the encoding and the separator.
    std::shared_ptr<CellTable> m_head;
    std::vector<std::size_t> m_places;  // Of the table's columns among a row's cells.
    std::size_t m_width = 0;
    std::size_t m_firstLine = 1;
    std::size_t m_skippedRows = 0;
    bool m_quotesEmptyCells = false;
    std::vector<std::string> m_notices;
};

}  // namespace joinlens
