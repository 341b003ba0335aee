#include "model/backends/memory/evidence.h"

#include "model/backends/memory/needed_columns.h"
#include "model/base/text.h"

namespace joinlens {

Evaluator Evidence::evaluator(SqliteHost& sqlite, const BoundQuery& query) const
{
    return {sqlite, query, run, [this](const Relation& relation) { return tables.at(relation.table); }, highestMaxRows};
}

std::shared_ptr<const Evidence> gatherEvidence(SqliteHost& sqlite, const BoundQuery& query, const TableReader& tables,
                                               std::size_t maxRows)
{
    auto evidence = std::make_shared<Evidence>();
    const auto remembering = [&](const Relation& relation) {
        return evidence->tables[relation.table] = tables(relation);
    };
    evidence->run = runQuery(sqlite, query, remembering, {maxRows});
    evidence->fates = rowFates(query, evidence->run, sqlite.progress());
    Evaluator evaluator = evidence->evaluator(sqlite, query);
    for (const JoinId id : query.joins.ids()) {
        if (const JoinRun* join = evidence->join(id))
            evidence->misses[id] = keyMisses(evaluator, id, *join);
    }
    if (!evidence->run.error) {
        evidence->inflations = inflationsOf(evaluator, evidence->run);
        evidence->totals = totalsOf(evaluator, evidence->run, evidence->run.notices);
    }
    return evidence;
}

std::string rowLabel(const BoundQuery& query, const RowSet& rows, std::size_t row)
{
    for (const RelationId relation : rows.relations()) {
        const std::vector<RelationColumn>& columns = query[relation].columns;
        const auto named = std::ranges::find_if(columns, namesRows, &RelationColumn::name);
        for (const int column : {static_cast<int>(named - columns.begin()), 0}) {
            const std::optional<ValueView> value = column < std::ssize(columns) && rows.isRead({relation, column})
                                                       ? rows.cell({relation, column}, row)
                                                       : std::nullopt;
            if (value && !value->isNull())
                return (column == named - columns.begin() ? "" : columns[column].name + " ")
                       + shortened(plainText(*value), 30);
        }
    }
    return "row " + std::to_string(row + 1);
}

}  // namespace joinlens
