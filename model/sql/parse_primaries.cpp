#include "model/sql/grammar.h"
#include "model/sql/temporal.h"

#include <fmt/core.h>

#include <charconv>

namespace joinlens::syntax {

namespace {

std::optional<Value> blobFrom(std::string_view digits)
{
    std::string bytes;
    for (std::size_t i = 0; i < digits.size(); i += 2) {
        unsigned byte = 0;
        const char* pair = digits.data() + i;
        if (i + 1 == digits.size() || std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2)
            return std::nullopt;
        bytes += static_cast<char>(byte);
    }
    return Value(ValueView{ValueKind::Blob, 0, 0, bytes});
}

}  // namespace

ExprId Grammar::primary()
{
    const int begin = offset();
    if (peek().kind == TokenKind::Word) {
        if (const std::optional<ExprId> special = keywordPrimary())
            return *special;
    } else if (peek().kind != TokenKind::QuotedName) {
        if (at("("))
            return bracketed();
        if (at("{"))
            return escape();
        return accept("*") ? add(Expr{Star{}, {}, rangeFrom(begin)}) : constant();
    }
    if (atAny({"LEFT", "RIGHT", "CAST"}) && at("(", 1))
        return call(expectName("a function", true));
    Path path = expectPath("an expression");
    if (acceptAll({".", "*"}))
        return add(Expr{Star{std::move(path)}, {}, rangeFrom(begin)});
    if (at("("))
        return call({path.back().text, rangeFrom(begin)});
    return add(Expr{Column{std::move(path)}, {}, rangeFrom(begin)});
}

ExprId Grammar::constant()
{
    const Token& token = peek();
    if (token.kind == TokenKind::String)
        return literal(Value::ofText(unquote(token)), Type::Text, advance().range);
    if (token.kind == TokenKind::Parameter) {
        const std::string name =
            token.text == "?" ? fmt::format("?{}", ++m_positionalParameters) : std::string(token.text);
        return add(Expr{Parameter{name}, {}, advance().range});
    }
    if (const auto number = token.kind == TokenKind::Number ? parseNumber(token.text) : std::nullopt)
        return literal(Value(*number), number->kind == ValueKind::Integer ? Type::Integer : Type::Decimal,
                       advance().range);
    if (auto blob = token.kind == TokenKind::Blob ? blobFrom(unquote(token)) : std::nullopt)
        return literal(std::move(*blob), Type::Blob, advance().range);
    fail(token.kind == TokenKind::Number ? "a decimal number" : "an expression");
}

std::optional<ExprId> Grammar::keywordPrimary()
{
    const int begin = offset();
    if (at(".", 1))
        return std::nullopt;
    if (at("NULL"))
        return literal({}, Type::Unknown, advance().range);
    if (atAny({"TRUE", "FALSE"})) {
        const Token& token = advance();
        return literal(Value::ofInteger(token.is("TRUE") ? 1 : 0), Type::Boolean, token.range);
    }
    if (at("CASE"))
        return caseExpression();
    if (accept("EXISTS"))
        return subquery({SubqueryKind::Exists, bracketedQuery()}, {}, begin);
    if (peek(1).kind == TokenKind::String && atAny({"DATE", "TIME", "TIMESTAMP", "TIMESTAMPTZ"}))
        return typedLiteral(typeNamed(advance().text), begin);
    const TokenKind next = peek(1).kind;
    if (at("INTERVAL")
        && (next == TokenKind::String || next == TokenKind::Number || unitInterval(peek(2).text)
            || (at("-", 1) && unitInterval(peek(3).text))))
        return interval(advance().range.begin);
    if (atAny({"CURRENT_DATE", "CURRENT_TIMESTAMP", "CURRENT_TIME", "LOCALTIMESTAMP"}) && !at("(", 1)) {
        const Name name = expectName("a function");
        return add(Expr{Call{name}, {}, name.range});
    }
    if (acceptAll({"ARRAY", "["})) {
        const Nesting nesting(*this);
        std::vector<ExprId> elements = at("]") ? std::vector<ExprId>() : expressionList();
        expect("]");
        return add(Expr{Call{{"ARRAY", rangeFrom(begin)}}, std::move(elements), rangeFrom(begin)});
    }
    return std::nullopt;
}

ExprId Grammar::typedLiteral(Type type, int begin)
{
    if (peek().kind != TokenKind::String)
        fail("a quoted value");
    const std::string text = unquote(advance());
    std::optional<Value> value = convertTo(type, ValueView::ofText(text));
    if (!value) {
        throw SqlError("syntax-error", fmt::format("'{}' is not a valid {}.", shortened(text, 40), typeName(type)),
                       rangeFrom(begin));
    }
    return literal(std::move(*value), type, rangeFrom(begin));
}

// INTERVAL '1 day' is a literal. INTERVAL n DAY is n times one day.
ExprId Grammar::interval(int begin)
{
    if (peek().kind == TokenKind::String && !unitInterval(peek(1).text))
        return typedLiteral(Type::Interval, begin);
    const ExprId amount = prefixed();
    const std::optional<Interval> unit = unitInterval(peek().text);
    if (!unit)
        fail("a unit such as DAY");
    advance();
    if (at("(") && peek(1).kind == TokenKind::Number)
        skipItem();
    if (const auto* written = std::get_if<Literal>(&m_script.expressions[amount].node)) {
        const auto number = convertTo(Type::Decimal, written->value.view());
        const auto length = number && !number->isNull() ? scaled(*unit, number->view().number()) : std::nullopt;
        if (!length)
            throw SqlError("syntax-error", "This is not a valid INTERVAL.", rangeFrom(begin));
        return literal(Value::ofText(formatInterval(*length)), Type::Interval, rangeFrom(begin));
    }
    const ExprId one = literal(Value::ofText(formatInterval(*unit)), Type::Interval, rangeFrom(begin));
    return operation(Op::Multiply, {one, amount}, begin);
}

ExprId Grammar::bracketed()
{
    const int begin = offset();
    if (atQuery(1))
        return subquery({SubqueryKind::Scalar, bracketedQuery()}, {}, begin);
    const Nesting nesting(*this);
    expect("(");
    std::vector<ExprId> members = expressionList();
    expect(")");
    if (members.size() > 1)
        return operation(Op::Row, std::move(members), begin);
    m_script.expressions[members[0]].range = rangeFrom(begin);
    return members[0];
}

ExprId Grammar::caseExpression()
{
    const Nesting nesting(*this);
    const int begin = advance().range.begin;
    std::vector<ExprId> operands;
    const bool simple = !at("WHEN");
    if (simple)
        operands.push_back(expression());
    do {
        expect("WHEN");
        operands.push_back(expression());
        expect("THEN");
        operands.push_back(expression());
    } while (at("WHEN"));
    operands.push_back(accept("ELSE") ? expression() : literal({}, Type::Unknown, {offset(), offset()}));
    expect("END");
    return operation(simple ? Op::SimpleCase : Op::Case, std::move(operands), begin);
}

// JDBC's {fn ...}, {d ...}, {t ...} and {ts ...}.
ExprId Grammar::escape()
{
    const Nesting nesting(*this);
    const int begin = advance().range.begin;
    ExprId inner{};
    if (accept("FN"))
        inner = expression();
    else if (accept("D"))
        inner = typedLiteral(Type::Date, begin);
    else if (accept("TS"))
        inner = typedLiteral(Type::Timestamp, begin);
    else if (accept("T"))
        inner = typedLiteral(Type::Time, begin);
    else
        fail("fn, d, t or ts");
    expect("}");
    m_script.expressions[inner].range = rangeFrom(begin);
    return inner;
}

}  // namespace joinlens::syntax
