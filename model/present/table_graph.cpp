#include "model/present/table_graph.h"

#include "model/base/text.h"
#include "model/query/describe.h"
#include "model/query/join_keys.h"
#include "model/query/walk.h"

namespace joinlens {

namespace {

class GraphBuilder {
public:
    explicit GraphBuilder(const QueryReport& report) : m_report(report), m_query(report.query()) {}

    TableGraph build() &&
    {
        for (const RelationId id : m_query.relations.ids()) {
            if (!m_query[id].readsBlock() && m_query[id].kind != RelationKind::Recursion)
                node(id);
        }
        for (const JoinId id : joinsInTextOrder(m_query)) {
            for (const ExprId term : m_query[id].terms)
                addEdges(term, operandsOf(term), id);
        }
        for (const Block& block : m_query.blocks) {
            if (!block.where)
                continue;
            for (const ExprId term : block.where->terms)
                addEdges(term, operandsOf(term), std::nullopt);
        }
        return std::move(m_graph);
    }

private:
    int node(RelationId id)
    {
        const auto [known, isNew] = m_nodes.try_emplace(id, m_graph.nodes.size());
        if (isNew) {
            const Relation& relation = m_query[id];
            const std::string title = describe(m_query, Source(id));
            const std::optional<Count> rows = m_report.rowCount(id);
            m_graph.nodes.push_back({id, title, equalsIgnoringCase(title, relation.alias) ? "" : relation.alias,
                                     rows ? counted(*rows, "row") : "", relation.range});
        }
        return known->second;
    }

    std::vector<ExprId> operandsOf(ExprId term) const
    {
        const std::optional<ExprId> test = membershipTest(m_query, term);
        if (!test)
            return {term};
        const Block& inner = m_query[m_query[*test].as<Subquery>()->block];
        std::vector<ExprId> operands = m_query[*test].operands;
        for (std::size_t i = 0; inner.kind == BlockKind::Select && i < m_query[*test].operands.size(); ++i)
            operands.push_back(inner.columns[i].expr);
        return operands;
    }

    // A column that a subquery only passes on belongs to the table behind it.
    ColumnRef behind(ColumnRef column) const
    {
        while (m_query[column.relation].readsBlock()
               && m_query[m_query[column.relation].block].kind == BlockKind::Select) {
            const auto* inner =
                m_query[m_query[m_query[column.relation].block].columns.at(column.column).expr].as<ColumnRef>();
            if (!inner)
                break;
            column = *inner;
        }
        return column;
    }

    void addEdges(ExprId term, const std::vector<ExprId>& operands, std::optional<JoinId> join)
    {
        std::vector<ColumnRef> ends;
        const JoinKind kind = join ? m_report.verdicts[*join].effective : JoinKind::Inner;
        for (const ExprId operand : operands) {
            for (const ColumnRef written : columnsIn(m_query, operand)) {
                const ColumnRef column = behind(written);
                const bool kept = join
                                  && sideOf(m_query, m_query[*join], written.relation)
                                         == (kind == JoinKind::Right ? Side::Right : Side::Left);
                if (std::ranges::find(ends, column.relation, &ColumnRef::relation) == ends.end())
                    ends.insert(kept ? ends.begin() : ends.end(), column);
            }
        }
        const Expr& expr = m_query[term];
        const bool plain = expr.is(Op::Equal) && m_query[expr.operands[0]].as<ColumnRef>()
                           && m_query[expr.operands[1]].as<ColumnRef>();
        for (std::size_t i = 0; i + 1 < ends.size(); ++i) {
            const std::string& a = m_query[ends[i]].name;
            const std::string& b = m_query[ends.back()].name;
            const std::string label =
                plain ? (equalsIgnoringCase(a, b) ? a
                                                  : describe(m_query, ends[i]) + " = " + describe(m_query, ends.back()))
                      : describe(m_query, term, 32);
            m_graph.edges.push_back({node(ends[i].relation), node(ends.back().relation), label, describe(m_query, term),
                                     plain && !equalsIgnoringCase(a, b) ? std::optional(std::pair(a, b)) : std::nullopt,
                                     kind, join, expr.range});
        }
    }

    const QueryReport& m_report;
    const BoundQuery& m_query;
    TableGraph m_graph;
    std::map<RelationId, int> m_nodes;
};

}  // namespace

TableGraph tableGraphOf(const QueryReport& report)
{
    return GraphBuilder(report).build();
}

}  // namespace joinlens
