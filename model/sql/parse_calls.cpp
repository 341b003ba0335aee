#include "model/sql/grammar.h"
#include "model/types/temporal.h"

#include <array>

namespace joinlens::syntax {

namespace {

constexpr std::array takingUnitFirst{"DATEADD", "DATEDIFF",     "DATEPART",      "DATESUB",      "DATE_TRUNC",
                                     "TIMEADD", "TIMESTAMPADD", "TIMESTAMPDIFF", "TIMESTAMPSUB", "TIMESUB"};

std::string_view withoutJdbcPrefix(std::string_view word)
{
    for (const std::string_view prefix : {"SQL_TSI_", "SQL_"}) {
        if (equalsIgnoringCase(word.substr(0, prefix.size()), prefix))
            return word.substr(prefix.size());
    }
    return word;
}

}  // namespace

ExprId Grammar::call(Name name)
{
    const Nesting nesting(*this);
    expect("(");
    if (const std::optional<ExprId> special = keywordArgumentCall(name))
        return *special;

    const std::string upper = asciiUpper(name.text);
    auto clauses = std::make_shared<CallClauses>();
    clauses->distinct = !accept("ALL") && accept("DISTINCT");
    std::vector<ExprId> arguments;
    if (atQuery() && !at("(")) {
        const int begin = offset();
        if (upper == "ARRAY") {
            const QueryId rows = query();
            expect(")");
            return subquery({SubqueryKind::Array, rows}, {}, name.range.begin);
        }
        arguments.push_back(subquery({SubqueryKind::Scalar, query()}, {}, begin));
    } else if (!at(")") && !(at("*") && at(")", 1) && accept("*"))) {
        const bool unitFirst = contains(takingUnitFirst, upper);
        if (unitFirst && peek().kind == TokenKind::Word && unitInterval(withoutJdbcPrefix(peek().text)) && at(",", 1)) {
            arguments.push_back(timeUnit());
            advance();
        }
        do {
            refuseIf(grammar().namedArguments && atName() && at("=", 1) && at(">", 2), "A named argument");
            if (atName() && at(":=", 1)) {
                const Name field = expectName("a field name");
                arguments.push_back(literal(Value::ofText(field.text), TypeKind::Text, field.range));
                advance();
            }
            arguments.push_back(atLambda() ? lambda() : expression());
            if (arguments.size() == 1 && at("FOR"))
                arguments.push_back(literal(Value::ofInteger(1), SqlType::integer(), {offset(), offset()}));
        } while (acceptAny({",", "FROM", "FOR", ":="}));
    }
    if ((upper == "FLOOR" || upper == "CEIL" || upper == "CEILING") && arguments.size() == 1 && accept("TO")) {
        arguments.insert(arguments.begin(), timeUnit());
        name.text = upper == "FLOOR" ? "DATE_FLOOR" : "DATE_CEIL";
    }
    clauses->ignoreNulls = acceptAll({"IGNORE", "NULLS"});
    if (acceptAll({"ORDER", "BY"}))
        clauses->orderBy = orderItems();
    if (accept("SEPARATOR"))
        arguments.push_back(expression());
    expect(")");
    callClauses(*clauses);
    const SourceRange range = rangeFrom(name.range.begin);
    return add(Expr{Call{std::move(name), std::move(clauses)}, std::move(arguments), range});
}

// Calls with a grammar of their own, from just after the opening bracket.
std::optional<ExprId> Grammar::keywordArgumentCall(const Name& name)
{
    const int begin = name.range.begin;
    const std::string upper = asciiUpper(name.text);
    if (upper == "CAST" || upper == "TRY_CAST" || upper == "SAFE_CAST") {
        const ExprId operand = expression();
        expect("AS");
        std::string type = typeText();
        expect(")");
        return add(Expr{Operation{Op::Cast, false, std::move(type), upper != "CAST"}, {operand}, rangeFrom(begin)});
    }
    if (upper == "CONVERT") {
        const ExprId operand = expression();
        expect(",");
        const std::string type = typeText();
        expect(")");
        return operation(Op::Cast, {operand}, begin, std::string(withoutJdbcPrefix(type)));
    }
    if (upper == "ROW" && !at(")")) {
        std::vector<ExprId> fields = expressionList();
        expect(")");
        return operation(Op::Row, std::move(fields), begin);
    }
    if (upper == "TRIM")
        return trimCall(name);
    std::vector<ExprId> arguments;
    if (upper == "EXTRACT") {
        arguments.push_back(timeUnit());
        expect("FROM");
    } else if (upper == "POSITION") {
        arguments.push_back(expression(Precedence::Pattern));
        if (!accept(","))
            expect("IN");
    } else {
        return std::nullopt;
    }
    arguments.push_back(expression());
    expect(")");
    return add(Expr{Call{name}, std::move(arguments), rangeFrom(begin)});
}

ExprId Grammar::trimCall(const Name& name)
{
    Name function = name;
    if (accept("LEADING"))
        function.text = "LTRIM";
    else if (accept("TRAILING"))
        function.text = "RTRIM";
    accept("BOTH");
    accept("FROM");
    std::vector<ExprId> arguments = expressionList();
    if (accept("FROM"))
        arguments.insert(arguments.begin(), expression());
    expect(")");
    return add(Expr{Call{function}, std::move(arguments), rangeFrom(name.range.begin)});
}

ExprId Grammar::timeUnit()
{
    if (peek().kind == TokenKind::String)
        return constant();
    const Name unit = peek().reserved ? expectName("a unit such as YEAR") : expectWord("a unit such as YEAR");
    return literal(Value::ofText(asciiLower(withoutJdbcPrefix(unit.text))), TypeKind::Text, unit.range);
}

void Grammar::callClauses(CallClauses& clauses)
{
    if (acceptAll({"WITHIN", "GROUP", "(", "ORDER", "BY"})) {
        clauses.withinGroup = true;
        clauses.orderBy = orderItems();
        expect(")");
    }
    if (acceptAll({"FILTER", "(", "WHERE"})) {
        clauses.filter = expression();
        expect(")");
    }
    acceptAll({"RESPECT", "NULLS"});
    clauses.ignoreNulls = clauses.ignoreNulls || acceptAll({"IGNORE", "NULLS"});
    if (accept("OVER"))
        clauses.window = window();
}

Window Grammar::window()
{
    Window window;
    if (!accept("(")) {
        window.base = expectName("a window");
        return window;
    }
    if (atName() && !atAny({"PARTITION", "ROWS", "RANGE", "GROUPS"}))
        window.base = expectName("a window");
    if (acceptAll({"PARTITION", "BY"}))
        window.partitionBy = expressionList();
    if (acceptAll({"ORDER", "BY"}))
        window.orderBy = orderItems();
    if (atAny({"ROWS", "RANGE", "GROUPS"})) {
        window.frameUnit = asciiUpper(advance().text);
        const bool between = accept("BETWEEN");
        window.frameBounds.push_back(frameBound());
        if (between)
            expect("AND");
        window.frameBounds.push_back(between ? frameBound() : FrameBound{"CURRENT ROW", {}});
        if (acceptAll({"EXCLUDE", "CURRENT", "ROW"}))
            window.frameExclusion = "EXCLUDE CURRENT ROW";
        else if (acceptAll({"EXCLUDE", "GROUP"}))
            window.frameExclusion = "EXCLUDE GROUP";
        else if (acceptAll({"EXCLUDE", "TIES"}))
            window.frameExclusion = "EXCLUDE TIES";
        acceptAll({"EXCLUDE", "NO", "OTHERS"});
    }
    expect(")");
    return window;
}

FrameBound Grammar::frameBound()
{
    if (acceptAll({"CURRENT", "ROW"}))
        return {"CURRENT ROW", {}};
    FrameBound bound;
    if (accept("UNBOUNDED"))
        bound.keywords = "UNBOUNDED ";
    else
        bound.offset = expression(Precedence::Pattern);
    if (!atAny({"PRECEDING", "FOLLOWING"}))
        fail("PRECEDING or FOLLOWING");
    bound.keywords += asciiUpper(advance().text);
    return bound;
}

}  // namespace joinlens::syntax
