#include "model/import/workbook.h"
#include "model/import/cell_table.h"
#include "model/import/formats/formats.h"
#include "model/import/other_formats.h"

namespace joinlens {

namespace {

bool takesWorkbook(const FileHead& head)
{
    const bool zip = head.bytes.starts_with("PK\x03\x04");
    if (zip)
        requireUnpacked(head);
    return zip || head.suffix == "xlsx" || head.suffix == "xlsm";
}

LoadedFile loadWorkbook(const DataFile& file, const Progress& progress)
{
    Workbook workbook = readWorkbook(file.path, progress);
    if (workbook.sheets.empty())
        throw FileError(file.path,
                        "the workbook has no cells" + (workbook.notices.empty() ? "" : ". " + workbook.notices[0]));
    LoadedFile loaded;
    loaded.notices = std::move(workbook.notices);
    const bool several = workbook.sheets.size() > 1;
    for (const Sheet& sheet : workbook.sheets) {
        Table named;
        named.name = several ? plainName(sheet.name) : tableNameOf(file);
        named.database = several ? tableNameOf(file) : "";
        const std::string place = several ? file.path + "[" + sheet.name + "]" : file.path;
        loaded.tables.push_back(std::make_shared<CellTable>(writtenTable(sheet, file.options, place, progress),
                                                            std::move(named), file.path, place, file.options,
                                                            progress));
    }
    return loaded;
}

}  // namespace

DataFormat workbookFormat()
{
    return {.suffixes = {"xlsx", "xlsm"},
            .takes = takesWorkbook,
            .read = loadWorkbook,
            .hasOptions = true,
            .readsBesideOthers = true};
}

}  // namespace joinlens
