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
    /// Weakest first. They are compared by that order.
    enum class Precedence { Lowest, Or, And, Not, Is, Comparison, Pattern, Concat, Additive, Multiplicative, Power };

    // parser.cpp
    void statement();
    void action(Statement& statement);

    void skipStatement();
    void report(const SqlError& error);
    /// Reports the error, then skips from `start` to where the next clause or join begins.
    SourceRange recover(const SqlError& error, std::size_t start);
    /// Throws if SQL that is valid but is not read here begins at the next token.
    void refuseIf(bool found, std::string_view construct) const;
    /// Reports an error if the dialect lacks what was just read.
    void require(bool allowed, std::string_view construct, SourceRange range);
    int checkedHeight(int height, SourceRange range);
    const GrammarFlags& grammar() const { return m_script.dialect->grammar; }

    // parse_changes.cpp
    bool atChange();
    void change(Statement& statement);
    void insert(Statement& statement, Query& with);
    void onConflict(Insert& insert);
    Select update(Change& change);
    Select deletion(Change& change);
    Select merge(Change& change);
    ChangeClause mergeClause();
    FromId changedTable(Change& change);
    void otherTables(Select& select, std::string_view keyword);
    std::vector<Assignment> assignments();
    std::optional<ExprId> valueOrDefault();
    void truncate(Statement& statement);

    // parse_skipped.cpp
    bool setting(Statement& statement);
    void skip(Statement& statement);
    Skipped effectOfSkipped();
    Skipped effectOfAlter();
    Skipped effectOfCode();
    std::vector<Path> tablesAfter(std::initializer_list<std::string_view> keywords);
    std::vector<Path> tablesWrittenTo();

    // parse_definitions.cpp
    bool create(Statement& statement);
    bool createIndex(Statement& statement);
    bool createType(Statement& statement);
    bool alter(Statement& statement);
    bool drop(Statement& statement);
    void tableElement(TableElements& elements, Create::Kind kind);
    void columnDefinition(TableElements& elements, Create::Kind kind);
    void columnOption(ColumnDefinition& column, TableElements& elements, Create::Kind kind);
    Numbering identityOptions();
    Constraint references(std::vector<Name> columns);
    Constraint check();
    std::string typeText();

    // parse_engines.cpp
    bool engineStatement(Statement& statement);
    bool engineSetting(Statement& statement);
    bool namedType(Statement& statement);
    bool acceptEllipsis();
    PropertyList properties();
    JoinWindow within();
    GroupWindow groupWindow();
    std::int64_t span();
    bool atLambda() const;
    ExprId lambda();
    bool atShorthand() const;
    QueryId shorthandQuery();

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
    using KeySets = std::vector<std::vector<int>>;
    KeySets groupingElement(Select& select, bool insideSet);
    std::vector<int> groupingKeys(Select& select, bool insideSet);
    KeySets combinations(const KeySets& parts, bool cube);
    void lockingClauses();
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
    void fromList(Select& select);
    FromId joinChain();
    bool nestLastJoins(std::vector<JoinLink>& links);
    FromId linked(FromId left, std::span<JoinLink> links);
    bool joinKeywords(Join& join);
    void joinCondition(Join& join);
    FromId tableOrBroken();
    FromId table();
    std::optional<Alias> tableAlias();
    bool atTableSample() const { return at("TABLESAMPLE") && (at("(", 1) || (atName(1) && at("(", 2))); }

    // parse_expressions.cpp
    ExprId expressionOrBroken();
    ExprId expression(Precedence weakest = Precedence::Lowest);
    std::vector<ExprId> expressionList();
    std::optional<ExprId> continued(ExprId left, Precedence weakest);
    ExprId chain(Op op, ExprId first);
    std::optional<ExprId> namedOperator(ExprId left, Precedence weakest);
    ExprId comparison(Op op, ExprId left);
    bool atQuantifier() const { return atAny({"ANY", "SOME", "ALL"}) && at("(", 1); }
    ExprId arrayComparison(Op op, ExprId left, bool all, std::string flags = {});
    ExprId isTest(ExprId left);
    ExprId patternTest(ExprId left);
    ExprId prefixed();
    ExprId postfixed(ExprId operand);
    ExprId add(Expr&& expr);
    ExprId operation(Op op, std::vector<ExprId> operands, int begin, std::string detail = {});
    ExprId negated(ExprId operand);
    ExprId subquery(Subquery node, std::vector<ExprId> operands, int begin);
    ExprId literal(Value value, const SqlType& type, SourceRange range);
    int beginOf(ExprId expr) const { return m_script.expressions[expr].range.begin; }

    // parse_primaries.cpp
    ExprId primary();
    ExprId constant();
    std::optional<ExprId> keywordPrimary();
    bool atTypedLiteral() const;
    ExprId typedLiteral(const std::string& type, int begin);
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
    bool m_inShorthand = false;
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
