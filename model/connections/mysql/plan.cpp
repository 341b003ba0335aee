#include "model/connections/mysql/plan.h"

#include "model/base/json.h"
#include "model/connections/engine_text.h"

namespace joinlens::mysql {

std::optional<double> mostRowsInPlan(const std::vector<AnswerColumn>& columns, const std::vector<Row>& steps)
{
    const auto cell = [&columns](const Row& step, std::string_view name) {
        const auto column = std::ranges::find(columns, name, &AnswerColumn::name);
        return column == columns.end() ? QString() : qs(textOf(step[column - columns.begin()]));
    };
    // Each SELECT has a line for each table, in the order in which they are joined. A subquery's id is the greater.
    std::map<int, std::vector<const Row*>, std::greater<>> selects;
    for (const Row& step : steps) {
        if (!cell(step, "rows").isEmpty())
            selects[cell(step, "id").toInt()].push_back(&step);
    }
    std::optional<double> most;
    for (const auto& [id, tables] : selects) {
        double soFar = 1;
        for (const Row* table : tables) {
            // A derived table's size is the product of its tables' sizes, even where they are joined by hashing.
            const double stated = std::max(cell(*table, "rows").toDouble(), 1.0);
            const double rows = cell(*table, "table").startsWith("<derived") && most ? std::min(stated, *most) : stated;
            const QString notes = cell(*table, "Extra");
            // MySQL's lines do not tell a hash join on keys from one on any other condition, which is then underrated.
            const bool hashesKeys = cell(*table, "type").startsWith("hash")
                                    || (notes.contains("hash join") && notes.contains("Using where"));
            soFar = hashesKeys ? std::max(soFar, rows) : soFar * rows;
            most = std::max(most.value_or(0), soFar);
        }
    }
    return most;
}

}  // namespace joinlens::mysql
