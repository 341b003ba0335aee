#include "model/present/key_table.h"

#include "model/ksqldb/replay_words.h"
#include "model/query/describe.h"
#include "model/query/walk.h"

namespace joinlens {

namespace {

class KeyTable final : public Grid {
public:
    KeyTable(const QueryReport& report, JoinId id)
        : m_evidence(report.evidence), m_script(report.script), m_query(report.query()), m_id(id),
          m_run(*report.ran(id)), m_steps(report.ksqldb ? report.ksqldb->steps : std::vector<ksqldb::JoinStep>())
    {
        while (!m_steps.empty() && m_steps.back().join != id)
            m_steps.pop_back();
        for (const Side side : {Side::Left, Side::Right}) {
            for (std::size_t i = 0; i < m_run.keys.size(); ++i)
                addKey(side, {describe(m_query, m_run.keys[i].on(side), 60), m_query[m_run.keys[i].on(side)].type},
                       m_run.side(side).keys[i]);
            for (const ColumnRef column : m_run.keys.empty() ? conditionColumns(side) : std::vector<ColumnRef>())
                addKey(side, {describe(m_query, column), m_query[column].type}, m_run.side(side).rows->column(column));
        }
        for (std::size_t i = 0; i < m_run.keys.size(); ++i)
            m_columns.push_back(
                {m_run.keys.size() == 1 ? "record key" : "record key " + std::to_string(i + 1), m_columns[i].type});
        m_columns.push_back({"origin", TypeKind::Text, true});
        if (const auto fates = m_evidence->fates.find(id); fates != m_evidence->fates.end()) {
            m_fates = &fates->second;
            m_columns.push_back({"then", TypeKind::Text, true});
        }
    }

    std::size_t size() const override { return m_run.output->size(); }
    std::optional<RowAt> place(std::size_t row) const override { return RowAt{m_id, row}; }

    RowTone tone(std::size_t row) const override
    {
        if (m_run.rowsFrom(Side::Left)[row] == noRow)
            return RowTone::RightOnly;
        return m_run.rowsFrom(Side::Right)[row] == noRow ? RowTone::LeftOnly : RowTone::Matched;
    }

    Cell cell(std::size_t row, std::size_t column) const override
    {
        if (column < m_keys.size())
            return key(row, column);
        const std::size_t pair = column - m_keys.size();
        if (pair == 0 && m_run.keys.size() == 1 && !m_steps.empty())
            return recordKey(m_steps.size() - 1, row);
        if (pair < m_run.keys.size()) {
            const Cell left = key(row, pair);
            const Cell right = key(row, pair + m_run.keys.size());
            return left.value.isNull() ? Cell{right.value, left.padded && right.padded} : left;
        }
        return {Value::ofText(pair == m_run.keys.size() ? origin(row) : fate(row))};
    }

private:
    void addKey(Side side, GridColumn column, ColumnView values)
    {
        m_columns.push_back(std::move(column));
        m_keys.emplace_back(side, std::move(values));
    }

    std::vector<ColumnRef> conditionColumns(Side side) const
    {
        const RowSet& rows = *m_run.side(side).rows;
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

    Cell key(std::size_t row, std::size_t column) const
    {
        const auto& [side, values] = m_keys[column];
        const RowNumber source = m_run.rowsFrom(side)[row];
        return source == noRow ? Cell{{}, true} : Cell{Value(values[source]), values.isPadded(source)};
    }

    // An input that ksqlDB does not repartition keeps its key, and so does the left table of a foreign-key join.
    Cell recordKey(std::size_t index, std::size_t row) const
    {
        const ksqldb::JoinStep& step = m_steps[index];
        const JoinRun& run = *m_evidence->join(step.join);
        const RowNumber left = run.rowsFrom(Side::Left)[row];
        if (run.keys.empty())
            return {};
        if (left == noRow)
            return {Value(run.right.keys[0][run.rowsFrom(Side::Right)[row]])};
        if (index > 0 && !step.leftRekeyed)
            return recordKey(index - 1, left);
        if (!step.foreignKey)
            return {Value(run.left.keys[0][left])};
        const RelationId first = run.left.rows->relations().front();
        Row key;
        for (const int column : m_script->catalog[m_query[first].table].primaryKey)
            key.emplace_back(run.left.rows->cell({first, column}, left).value_or(ValueView()));
        return {key.size() == 1 ? key[0] : Value::ofText(ksqldb::keyText(key))};
    }

    std::string origin(std::size_t row) const
    {
        const RowTone kind = tone(row);
        if (kind == RowTone::Matched)
            return m_run.left.partners[m_run.rowsFrom(Side::Left)[row]] > 1 ? "matched (fan-out)" : "matched";
        const Side side = kind == RowTone::LeftOnly ? Side::Left : Side::Right;
        const auto misses = m_evidence->misses.find(m_id);
        const MissCause cause = misses == m_evidence->misses.end()
                                    ? MissCause::None
                                    : misses->second.side(side).causeOf[m_run.rowsFrom(side)[row]];
        return (side == Side::Left ? "left only" : "right only")
               + (cause == MissCause::None ? "" : ", " + std::string(causeName(cause)));
    }

    std::string fate(std::size_t row) const
    {
        const std::optional<Step> step = m_fates->droppedBy(row);
        return step ? "dropped by " + stepName(m_query, *step) : "kept";
    }

    std::shared_ptr<const Evidence> m_evidence;
    std::shared_ptr<const BoundScript> m_script;
    const BoundQuery& m_query;
    JoinId m_id;
    const JoinRun& m_run;
    std::vector<ksqldb::JoinStep> m_steps;  // Up to this join.
    const RowFates* m_fates = nullptr;
    std::vector<std::pair<Side, ColumnView>> m_keys;
};

}  // namespace

SharedGrid keyTable(const QueryReport& query, JoinId join)
{
    return query.ran(join) ? std::make_shared<KeyTable>(query, join) : nullptr;
}

std::string observedCardinality(const JoinRun& run)
{
    const bool manyRight = run.left.mostPartners > 1;
    if (run.right.mostPartners > 1)
        return manyRight ? "N:M" : "N:1";
    return manyRight ? "1:N" : "1:1";
}

}  // namespace joinlens
