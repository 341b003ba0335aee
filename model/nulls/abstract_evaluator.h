#pragma once

#include "model/nulls/outcomes.h"

#include <set>

namespace joinlens {

/// What is known about the rows in question. Everything else may be anything.
class Assumptions {
public:
    /// Every column of the relation is NULL.
    void pad(RelationId relation);
    void setColumns(RelationId relation, std::vector<Outcomes> columns);
    /// Holds for each expression of the same shape.
    void set(const BoundQuery& query, ExprId id, Outcomes outcomes);
    void allowNullColumns();

    const Outcomes* find(const BoundQuery& query, ExprId id) const;
    bool affects(const Expr& expr) const { return (expr.relationMask & m_mask) != 0 || m_knowsConstant; }
    bool isPadded(RelationId relation) const { return m_padded.contains(relation); }

private:
    std::uint64_t m_mask = 0;
    bool m_knowsConstant = false;  // Something that reads no column is known, such as COUNT(*).
    std::set<RelationId> m_padded;
    std::optional<RelationId> m_relation;
    std::vector<Outcomes> m_columns;
    std::unordered_multimap<std::uint64_t, std::pair<ExprId, Outcomes>> m_expressions;
};

/// One line of the working: an expression, and what its operands and it come to.
struct ValueStep {
    ExprId expr{};
    std::vector<Outcomes> operands;
    Outcomes result;
};

/// Works out what expressions can yield under assumptions, in time linear in their size.
class AbstractEvaluator {
public:
    AbstractEvaluator(const BoundQuery& query, ConstantFolder& folder);

    Outcomes evaluate(ExprId id, const Assumptions& assumed);
    /// A term that cannot be TRUE, so that their AND cannot be either.
    std::optional<ExprId> neverTrue(const std::vector<ExprId>& terms, const Assumptions& assumed);
    /// What each column of the block can hold. Nothing if it can have no rows.
    std::optional<std::vector<Outcomes>> rowsOf(BlockId id, const Assumptions& assumed);
    /// Whether the aggregate's value is the same with or without such rows.
    bool ignoresRows(ExprId aggregate, const Assumptions& assumed);
    Outcomes valueOverNoRows(ExprId aggregate) const;
    /// The steps that lead to the expression's value, innermost first. Long workings are cut short.
    std::vector<ValueStep> working(ExprId id, const Assumptions& assumed);

private:
    Outcomes compute(ExprId id, const Assumptions& assumed);
    Outcomes column(ColumnRef ref) const;
    Outcomes operation(ExprId id, const Assumptions& assumed);
    Outcomes call(ExprId id, const Assumptions& assumed);
    Outcomes subquery(const Expr& expr, const Assumptions& assumed);
    Outcomes choice(const Expr& expr, const Assumptions& assumed);
    Outcomes firstNonNull(const Expr& expr, const Assumptions& assumed);
    /// One side of a comparison.
    struct Compared : Outcomes {
        const SqlType& type;
    };
    Compared compared(ExprId id, const Assumptions& assumed) { return {evaluate(id, assumed), m_query[id].type}; }
    Outcomes compare(Op op, Coercion coercion, const Compared& a, const Compared& b);
    Outcomes cast(ExprId id, const Assumptions& assumed);
    Outcomes concatenation(ExprId id, const Assumptions& assumed);
    Outcomes elementTest(ExprId id, const Assumptions& assumed);
    std::vector<Outcomes> operandsOf(const Expr& expr, const Assumptions& assumed);
    std::optional<Outcomes> folded(ExprId id, const std::vector<Outcomes>& operands);
    Outcomes strict(ExprId id, const std::vector<Outcomes>& operands, bool mayFail);
    Outcomes inDialect(const Outcomes& comparison) const;
    bool isEmpty(Source source, const Assumptions& assumed);
    void addWorking(ExprId id, const Assumptions& assumed, int depth, std::vector<ValueStep>& steps);

    const BoundQuery& m_query;
    ConstantFolder& m_folder;
    std::unordered_map<ExprId, Outcomes> m_unaffected;  // These are the same under any assumptions.
    int m_unaffectedDepth = 0;
};

}  // namespace joinlens
