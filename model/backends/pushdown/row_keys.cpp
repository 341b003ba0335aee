#include "model/backends/pushdown/row_keys.h"

#include <algorithm>

namespace joinlens::pushdown {

std::vector<int> LabelColumns::all() const
{
    std::vector<int> columns = key;
    if (name)
        appendOnce(columns, *name);
    return columns;
}

LabelColumns labelColumnsOf(const Relation& relation)
{
    LabelColumns labels{.isDeclared = std::ranges::any_of(relation.columns, &RelationColumn::inPrimaryKey)};
    for (int i = 0; i < std::ssize(relation.columns); ++i) {
        const RelationColumn& column = relation.columns[i];
        if (column.pseudo || !isSortable(column.type))
            continue;
        if (!labels.name && namesRows(column.name))
            labels.name = i;
        if (labels.isDeclared ? column.inPrimaryKey : labels.key.size() < 2)
            labels.key.push_back(i);
    }
    return labels;
}

void wantLabels(const BoundQuery& query, Step step, Wanted& wanted)
{
    for (const RelationId relation : relationsAt(query, step)) {
        for (const int column : labelColumnsOf(query[relation]).all())
            wanted.columns.insert({relation, column});
    }
}

KeyReader::KeyReader(const Inquiry& inquiry, const std::vector<RelationId>& relations, const Rows& rows)
    : m_relations(relations)
{
    const std::vector<std::string> names = namesOf(rows.columns);
    const std::set<std::string> present(names.begin(), names.end());
    for (const RelationId relation : relations) {
        for (int i = 0; i < std::ssize(inquiry.query[relation].columns); ++i) {
            if (const Item item = inquiry.item({relation, i}); present.contains(item.name)) {
                m_columns.push_back({relation, i});
                m_items.push_back(item);
            }
        }
    }
    for (const RelationId relation : relations)
        m_items.push_back({markOf(relation)});
}

RowKey KeyReader::read(Fields& fields) const
{
    RowKey key;
    for (const ColumnRef column : m_columns)
        key.values[column] = fields.next();
    for (const RelationId relation : m_relations) {
        if (fields.next().isNull())
            key.padded.insert(relation);
    }
    return key;
}

Rows rowsWithKey(const Inquiry& inquiry, Step step, const RowKey& key, Wanted wanted)
{
    const BoundQuery& query = inquiry.query;
    std::vector<std::string> tests;
    for (const RelationId relation : relationsAt(query, step))
        tests.push_back(markOf(relation) + (key.padded.contains(relation) ? " IS NULL" : " IS NOT NULL"));
    for (const auto& [column, value] : key.values) {
        const auto test = inquiry.spelling.hasValue(inquiry.text.nameOf(column), value, query[column].type);
        if (test && !key.padded.contains(column.relation)) {
            wanted.columns.insert(column);
            tests.push_back(*test);
        }
    }
    return rowsAt(inquiry, step, wanted).where(joined(tests, " AND "));
}

}  // namespace joinlens::pushdown
