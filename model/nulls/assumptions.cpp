#include "model/nulls/abstract_evaluator.h"

namespace joinlens {

void Assumptions::pad(RelationId relation)
{
    m_padded.insert(relation);
    m_mask |= maskOf(relation);
}

void Assumptions::setColumns(RelationId relation, std::vector<Outcomes> columns)
{
    m_relation = relation;
    m_columns = std::move(columns);
    m_mask |= maskOf(relation);
}

void Assumptions::set(const BoundQuery& query, ExprId id, Outcomes outcomes)
{
    outcomes.copyOf.reset();
    m_expressions.emplace(query[id].shapeHash, std::pair(id, std::move(outcomes)));
    m_mask |= query[id].relationMask;
    m_knowsConstant = m_knowsConstant || query[id].relationMask == 0;
}

void Assumptions::allowNullColumns()
{
    for (Outcomes& column : m_columns)
        column.mayBeNull = true;
}

const Outcomes* Assumptions::find(const BoundQuery& query, ExprId id) const
{
    static const Outcomes null = Outcomes::null();
    if (const auto* column = query[id].as<ColumnRef>()) {
        if (isPadded(column->relation))
            return &null;
        if (column->relation == m_relation && column->column < std::ssize(m_columns))
            return &m_columns[column->column];
    }
    const auto [first, last] = m_expressions.equal_range(query[id].shapeHash);
    for (auto known = first; known != last; ++known) {
        if (query.sameShape(known->second.first, id))
            return &known->second.second;
    }
    return nullptr;
}

}  // namespace joinlens
