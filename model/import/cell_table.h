#pragma once

#include "model/import/converted_column.h"
#include "model/import/data_table.h"
#include "model/import/later_cells.h"
#include "model/import/written_table.h"

namespace joinlens {

/// The table of a delimited file or a sheet. It keeps the cells as they are written, and converts each column from
/// those: to the type that is declared, or else chosen, or else guessed.
class CellTable final : public DataTable {
public:
    /// `place` begins each message. Throws `FileError`.
    CellTable(WrittenTable written, Table named, std::string path, std::string place, ImportOptions options,
              const Progress& progress);

    /// The options as given, with what was detected filled in.
    ImportOptions detected() const;
    /// For further cells of the column, if this table is only the head of its file.
    CellRule ruleFor(const WantedColumn& wanted, const Progress& progress);
    /// "orders.csv:12"
    std::string placeOf(std::size_t row) const;

    std::optional<std::size_t> size() const override { return m_lines.size(); }
    bool readsLazily() const override;
    bool hasRead(int column) const override { return m_sources[column].written.allCells != nullptr; }
    bool hasOptions() const override { return true; }
    bool namesItsColumns() const override { return m_headerLine > 0; }
    SharedTable read(const WantedColumns& columns, const Progress& progress) override;
    ReadingNotes notes(const WantedColumns& columns, const Progress& progress) override;

private:
    struct Source {
        WrittenColumn written;
        bool holdsCodes = false;
        std::string whyText = {};  // A notice, if it comes close to another type.
        std::optional<ColumnEvidence> amongOddCells = {};
        std::vector<ConvertedColumn> conversions = {};
    };

    void useAllCellsOf(const std::vector<int>& columns, const Progress& progress);
    bool isGuessed(const WantedColumn& wanted) const;
    void guessTypes(const Progress& progress);
    void guessType(int column, const FileHabits& habits, const Progress& progress);
    void keepAsText(int column, std::size_t row, const std::string& reason);
    void explainStrayText(int column);
    FileHabits habitsAmong(const WantedColumns& columns) const;
    const ConvertedColumn& conversion(const WantedColumn& wanted, const FileHabits& habits, const Progress& progress);
    std::string ambiguityOf(int column, const ConvertedColumn& converted) const;
    std::string changeNotice(int column, const ConvertedColumn& converted, bool guessed) const;
    std::size_t lineOf(int column, std::size_t cell) const;
    std::string placeOfCell(int column, std::size_t cell) const;
    std::string quotedCell(int column, std::size_t row) const;

    std::string m_place;
    ImportOptions m_options;
    std::size_t m_headerLine = 0;
    RowLines m_lines;
    std::vector<std::string> m_layoutNotices;
    std::vector<Source> m_sources;
    decltype(WrittenTable::readAgain) m_readAgain;
};

/// Of delimited text in UTF-8. These throw `FileError`.
std::shared_ptr<CellTable> tableOfText(std::string_view text, const DataFile& file, const Progress& progress);
std::shared_ptr<CellTable> tableOfText(const TextReading& reading, const DataFile& file, const Progress& progress);

}  // namespace joinlens
