#pragma once

#include "model/sql/token_cursor.h"

#include <span>

namespace joinlens::syntax {

/// Recursive descent, with precedence climbing for operators. Each group of rules has a file of its own.
class Grammar : private TokenCursor {
public:
    Grammar(std::string_view text, Dialect dialect, int offset);
    Script parse() &&;

private:
    class Nesting;
    enum class Precedence { Lowest, Or, And, Not, Is, Comparison, Pattern, Concat, Additive, Multiplicative, Unary };

    // parser.cpp
    void statement();
    void action(Statement& statement);
    void insert(Statement& statement);
    void skipStatement();
    void report(const SqlError& error);
    /// Reports the error, then skips from `start` to where the next clause or join begins.
    SourceRange recover(const SqlError& error, std::size_t start);
    void rejectInKsqldb(std::string_view construct, SourceRange range);
    int checkedHeight(int height, SourceRange range);
    bool ksqldb() const { return m_script.dialect == Dialect::Ksqldb; }

    // parse_definitions.cpp
    bool create(Statement& statement);
    bool createIndex(Statement& statement);
    bool alter(Statement& statement);
    bool drop(Statement& statement);
    void tableElement(TableElements& elements, Create::Kind kind);
    void columnDefinition(TableElements& elements, Create::Kind kind);
    void columnOption(ColumnDefinition& column, TableElements& elements, Create::Kind kind);
    Constraint references(std::vector<Name> columns);
    Constraint check();
    Properties properties();
    std::string typeText();

    // parse_queries.cpp
    QueryId query();
    QueryId bracketedQuery();
    std::vector<Cte> ctes();
    QueryId setOperation(bool intersections);
    QueryId queryTerm();
    void orderAndLimit(Query& query);
    Select select(Query& query);
    void clausesAfterFrom(Select& select);
    SelectItem selectItem();
    std::optional<Clause> clause(std::string_view keyword);
    void groupBy(Select& select);
    void groupingElement(Select& select, bool insideSet);
    Values values();
    std::vector<OrderItem> orderItems();
    bool atImplicitAlias() const;
    QueryId add(Query query, int begin);

    // parse_from.cpp
    /// A join whose left side is not settled yet.
    struct JoinLink {
        Join join;
        int end = 0;
    };
    FromId joinChain();
    bool nestLastJoins(std::vector<JoinLink>& links);
    FromId linked(FromId left, std::span<JoinLink> links);
    bool joinKeywords(Join& join);
    void joinCondition(Join& join);
    FromId tableOrBroken();
    FromId table();
    std::optional<Alias> tableAlias();
    JoinWindow within();
    GroupWindow groupWindow();
    std::int64_t span();

    // parse_expressions.cpp
    ExprId expressionOrBroken();
    ExprId expression(Precedence weakest = Precedence::Lowest);
    std::vector<ExprId> expressionList();
    std::optional<ExprId> continued(ExprId left, Precedence weakest);
    ExprId chain(Op op, ExprId first);
    ExprId comparison(Op op, ExprId left);
    ExprId arrayComparison(Op op, ExprId left);
    ExprId isTest(ExprId left);
    ExprId patternTest(ExprId left);
    ExprId prefixed();
    ExprId postfixed(ExprId operand);
    ExprId add(Expr&& expr);
    ExprId operation(Op op, std::vector<ExprId> operands, int begin, std::string detail = {});
    ExprId negated(ExprId operand);
    ExprId subquery(Subquery node, std::vector<ExprId> operands, int begin);
    ExprId literal(Value value, Type type, SourceRange range);
    int beginOf(ExprId expr) const { return m_script.expressions[expr].range.begin; }

    // parse_primaries.cpp
    ExprId primary();
    ExprId constant();
    std::optional<ExprId> keywordPrimary();
    ExprId typedLiteral(Type type, int begin);
    ExprId interval(int begin);
    ExprId bracketed();
    ExprId caseExpression();
    ExprId escape();

    // parse_calls.cpp
    ExprId call(Name name);
    std::optional<ExprId> keywordArgumentCall(const Name& name);
    ExprId trimCall(const Name& name);
    ExprId timeUnit();
    void callClauses(CallClauses& clauses);
    Window window();
    FrameBound frameBound();

    std::string_view m_text;
    Script m_script;
    int m_depth = 0;
    int m_tallest = 0;  // The greatest height inside the query being read.
    int m_positionalParameters = 0;
    bool m_broken = false;
};

/// Counts one level of recursion for as long as it lives.
class Grammar::Nesting {
public:
    explicit Nesting(Grammar& grammar) : m_grammar(grammar)
    {
        grammar.m_depth = grammar.checkedHeight(grammar.m_depth + 1, grammar.peek().range);
    }
    ~Nesting() { --m_grammar.m_depth; }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;

private:
    Grammar& m_grammar;
};

}  // namespace joinlens::syntax
