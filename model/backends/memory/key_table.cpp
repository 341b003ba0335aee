#include "model/backends/memory/run_grids.h"
#include "model/columns/table_grid.h"
#include "model/query/describe.h"
#include "model/query/walk.h"
#include "model/run/local_grid.h"
#include "model/types/value_words.h"

namespace joinlens {

namespace {

class KeyTable final : public LocalGrid {
public:
    KeyTable(std::shared_ptr<const Evidence> evidence, JoinId id, std::vector<RecordKeying> keying)
        : m_evidence(std::move(evidence)), m_query(*m_evidence->query), m_id(id), m_run(m_evidence->join(id)),
          m_keying(std::move(keying))
    {
        addKeys(Side::Left);
        addKeys(Side::Right);
        for (std::size_t i = 0; i < m_run.keys.size(); ++i)
            m_columns.push_back(
                {m_run.keys.size() == 1 ? "record key" : "record key " + std::to_string(i + 1), m_columns[i].type});
        m_columns.push_back({.name = "origin", .type = TypeKind::Text, .remark = true});
        if (m_evidence->fates.contains(id))
            m_columns.push_back({.name = "then", .type = TypeKind::Text, .remark = true});
    }

    Count size() const override { return m_run.output->size(); }

private:
    std::optional<RowRef> ref(Count row) const override
    {
        return RowRef{Step(m_id), RowHandle{static_cast<RowNumber>(row)}};
    }

    RowTone tone(Count row) const override
    {
        if (m_run.rowsFrom(Side::Left)[row] == noRow)
            return RowTone::RightOnly;
        return m_run.rowsFrom(Side::Right)[row] == noRow ? RowTone::LeftOnly : RowTone::Matched;
    }

    Cell cell(Count row, std::size_t column) const override
    {
        if (column < m_keys.size())
            return key(row, column);
        const std::size_t pair = column - m_keys.size();
        if (pair == 0 && m_run.keys.size() == 1 && !m_keying.empty())
            return recordKey(m_keying.size() - 1, row);
        if (pair < m_run.keys.size()) {
            const Cell left = key(row, pair);
            const Cell right = key(row, pair + m_run.keys.size());
            return left.value.isNull() ? Cell{right.value, left.padded && right.padded} : left;
        }
        return {Value::ofText(pair == m_run.keys.size() ? origin(row) : fate(row))};
    }

    void addKeys(Side side)
    {
        const JoinSide& input = m_run.side(side);
        for (std::size_t i = 0; i < m_run.keys.size(); ++i) {
            const ExprId key = m_run.keys[i].on(side);
            m_columns.push_back({describe(m_query, key, 60), m_query[key].type});
            m_keys.emplace_back(side, input.keys[i]);
        }
        if (!m_run.keys.empty())
            return;
        for (const ColumnRef column : conditionColumns(*input.rows)) {
            m_columns.push_back({describe(m_query, column), m_query[column].type});
            m_keys.emplace_back(side, input.rows->column(column));
        }
    }

    std::vector<ColumnRef> conditionColumns(const RowSet& rows) const
    {
        std::vector<ColumnRef> columns;
        for (const ExprId term : m_query[m_id].terms) {
            for (const ColumnRef column : columnsIn(m_query, term)) {
                if (rows.has(column.relation))
                    appendOnce(columns, column);
            }
        }
        const RelationId first = rows.relations().front();
        for (int i = 0; columns.empty() && i < std::ssize(m_query[first].columns); ++i) {
            if (rows.isRead({first, i}))
                columns.push_back({first, i});
        }
        return columns;
    }

    Cell key(Count row, std::size_t column) const
    {
        const auto& [side, values] = m_keys[column];
        const RowNumber source = m_run.rowsFrom(side)[row];
        if (source == noRow)
            return {.value = {}, .padded = true};
        return {Value(values[source]), values.isPadded(source)};
    }

    Cell recordKey(std::size_t index, Count row) const
    {
        const RecordKeying& keying = m_keying[index];
        const JoinRun& run = m_evidence->join(keying.join);
        const RowNumber left = run.rowsFrom(Side::Left)[row];
        if (run.keys.empty())
            return {};
        if (left == noRow)
            return {Value(run.right.keys[0][run.rowsFrom(Side::Right)[row]])};
        if (index > 0 && keying.keepsEarlierKey)
            return recordKey(index - 1, left);
        if (!keying.firstTablesKey)
            return {Value(run.left.keys[0][left])};
        const RelationId first = run.left.rows->relations().front();
        Row key;
        for (const int column : *keying.firstTablesKey)
            key.emplace_back(run.left.rows->cell({first, column}, left).value_or(ValueView()));
        return {key.size() == 1 ? key[0] : Value::ofText(keyText(key))};
    }

    std::string origin(Count row) const
    {
        if (m_run.isPair(row))
            return m_run.left.partners[m_run.rowsFrom(Side::Left)[row]] > 1 ? "matched (fan-out)" : "matched";
        const Side side = tone(row) == RowTone::LeftOnly ? Side::Left : Side::Right;
        const MissCause cause = m_evidence->misses.at(m_id).side(side).causeOf[m_run.rowsFrom(side)[row]];
        return (side == Side::Left ? "left only, " : "right only, ") + std::string(causeName(cause));
    }

    std::string fate(Count row) const
    {
        const std::optional<Step> step = m_evidence->fates.at(m_id).droppedBy(row);
        return step ? "dropped by " + stepName(m_query, *step) : "kept";
    }

    std::shared_ptr<const Evidence> m_evidence;
    const BoundQuery& m_query;
    JoinId m_id;
    const JoinRun& m_run;
    std::vector<RecordKeying> m_keying;
    std::vector<std::pair<Side, ColumnView>> m_keys;
};

}  // namespace

SharedGrid keyTableOf(std::shared_ptr<const Evidence> evidence, JoinId join, std::vector<RecordKeying> keying)
{
    return std::make_shared<KeyTable>(std::move(evidence), join, std::move(keying));
}

}  // namespace joinlens
