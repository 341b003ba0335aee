#include "model/present/json_grid.h"

#include <string>
#include <vector>

namespace joinlens {

void writeGrid(JsonWriter& json, const Grid& grid, Count limit)
{
    std::vector<std::string> names;
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < grid.columns().size(); ++i) {
        if (grid.columns()[i].remark)
            continue;
        names.push_back(grid.columns()[i].name);
        places.push_back(i);
    }
    json.key("columns").texts(names);
    const auto rows = json.key("rows").array();
    forEachRow(grid, {0, limit}, Progress(), [&](const GridRow& row) {
        const auto cells = json.array(true);
        for (const std::size_t column : places)
            json.value(row.cells[column].value.view(), grid.columns()[column].type);
    });
}

}  // namespace joinlens
