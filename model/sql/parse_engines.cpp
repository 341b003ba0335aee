// What only ksqlDB or Kylin reads.

#include "model/sql/grammar.h"
#include "model/types/temporal.h"

#include <QScopeGuard>

namespace joinlens::syntax {

bool Grammar::engineStatement(Statement& statement)
{
    if (engineSetting(statement) || (!grammar().declaresDomains && namedType(statement)))
        return true;
    if (grammar().shorthandQueries && atShorthand()) {
        statement.action = BareQuery{};
        statement.query = shorthandQuery();
        return true;
    }
    if (grammar().streaming && accept("TERMINATE")) {
        statement.action = Terminate{accept("ALL") ? "" : expectWord("a query's id, or ALL").text};
        return true;
    }
    if (!m_script.dialect->lexis.variables || !atAny({"DEFINE", "UNDEFINE"}))
        return false;
    // The tokens have the variables' values already.
    const bool defines = advance().is("DEFINE");
    expectWord("a variable's name");
    if (defines) {
        expect("=");
        if (peek().kind != TokenKind::String)
            fail("a value in single quotes");
        advance();
    }
    return true;
}

// SET 'a.b-c' = 'value', SET a.b-c = value, or UNSET.
bool Grammar::engineSetting(Statement& statement)
{
    const std::size_t start = position();
    if (grammar().settingPrefix.empty() || !acceptAny({"SET", "UNSET"}))
        return false;
    const auto textUpToEquals = [this] {
        std::string text;
        for (; !atStatementEnd() && !at("=") && peek().kind != TokenKind::Unclosed; advance()) {
            const bool quoted = peek().kind == TokenKind::String || peek().kind == TokenKind::QuotedName;
            text += quoted ? unquote(peek()) : std::string(peek().text);
        }
        return text;
    };
    Configure setting{asciiLower(textUpToEquals()), {}};
    if (!setting.name.starts_with(grammar().settingPrefix)) {
        rewind(start);
        return false;
    }
    if (accept("=")) {
        if (atStatementEnd() || peek().kind == TokenKind::Unclosed)
            fail("a value");
        const Token& value = advance();
        setting.value = value.kind == TokenKind::String ? unquote(value) : std::string(value.text);
    }
    statement.action = std::move(setting);
    return true;
}

bool Grammar::namedType(Statement& statement)
{
    if (!atAny({"CREATE", "DROP"}) || !at("TYPE", 1))
        return false;
    const bool creates = advance().is("CREATE");
    advance();
    DeclareType type;
    type.ifNotExists = acceptAll({"IF", "NOT", "EXISTS"});
    acceptAll({"IF", "EXISTS"});
    type.name = expectName("a type's name");
    if (creates) {
        expect("AS");
        type.base = typeText();
    }
    statement.action = std::move(type);
    return true;
}

// Manuals write three dots for what they leave out.
bool Grammar::acceptEllipsis()
{
    return grammar().streaming && (acceptAll({".", ".", "."}) || accept("…"));
}

PropertyList Grammar::properties()
{
    PropertyList list;
    const int begin = offset();
    expect("WITH");
    expect("(");
    do {
        if (acceptEllipsis()) {
            list.abbreviated = true;
            continue;
        }
        const std::string name =
            asciiUpper(peek().kind == TokenKind::String ? unquote(advance()) : expectWord("a property name").text);
        expect("=");
        if (atStatementEnd() || atAny({",", ")"}) || peek().kind == TokenKind::Unclosed)
            fail("a value");
        const Token& value = advance();
        list.values[name] = value.kind == TokenKind::String ? unquote(value) : std::string(value.text);
        list.valueRanges[name] = value.range;
    } while (accept(","));
    expect(")");
    list.range = rangeFrom(begin);
    return list;
}

JoinWindow Grammar::within()
{
    const int begin = advance().range.begin;
    JoinWindow window;
    if (accept("(")) {
        window.before = span();
        expect(",");
        window.after = span();
        expect(")");
    } else {
        window.before = window.after = span();
    }
    if (acceptAll({"GRACE", "PERIOD"}))
        window.grace = span();
    window.range = rangeFrom(begin);
    return window;
}

GroupWindow Grammar::groupWindow()
{
    using Kind = GroupWindow::Kind;
    const int begin = advance().range.begin;
    if (!atAny({"TUMBLING", "HOPPING", "SESSION"}) && !at("(", 1))
        expectName("TUMBLING, HOPPING or SESSION");
    GroupWindow window;
    window.kind = Kind::Tumbling;
    if (at("SESSION"))
        window.kind = Kind::Session;
    else if (at("HOPPING"))
        window.kind = Kind::Hopping;
    if (!acceptAny({"TUMBLING", "HOPPING", "SESSION"}) || !accept("("))
        fail("a window such as TUMBLING (SIZE 1 HOUR)");
    if (window.kind != Kind::Session)
        expect("SIZE");
    window.size = window.advance = span();
    if (window.kind == Kind::Hopping) {
        for (const char* word : {",", "ADVANCE", "BY"})
            expect(word);
        window.advance = span();
    }
    if (acceptAll({",", "RETENTION"}))
        span();
    if (acceptAll({",", "GRACE", "PERIOD"}))
        window.grace = span();
    expect(")");
    window.range = rangeFrom(begin);
    if (window.advance <= 0 || window.advance > window.size)
        throw SqlError("syntax-error", "A window must have a length, and cannot advance by more than that.",
                       window.range);
    return window;
}

std::int64_t Grammar::span()
{
    const auto amount = allDigits(peek().text) ? parseNumber(peek().text) : std::nullopt;
    if (!amount)
        fail("a length of time such as 10 SECONDS");
    advance();
    const auto unit = unitInterval(peek().text);
    const auto length = unit && unit->months == 0
                            ? parseInterval(plainText(amount->view()) + " " + std::string(peek().text))
                            : std::nullopt;
    if (!length)
        fail("MILLISECONDS, SECONDS, MINUTES, HOURS or DAYS");
    advance();
    return length->length() / 1000;
}

bool Grammar::atLambda() const
{
    std::size_t ahead = 1;
    if (at("(")) {
        while (atName(ahead) && at(",", ahead + 1))
            ahead += 2;
        ahead += 2;
    }
    if (!(at("(") ? at(")", ahead - 1) : atName()))
        return false;
    // Before a string or a number, the same arrow reaches into JSON.
    const bool reachesIn = peek(ahead + 1).kind == TokenKind::String || peek(ahead + 1).kind == TokenKind::Number;
    if (grammar().arrowLambdas && at("->", ahead))
        return !reachesIn || at("(") || !findFunction("->", m_script.dialect);
    return grammar().lambdas && at("=", ahead) && at(">", ahead + 1);
}

ExprId Grammar::lambda()
{
    const int begin = offset();
    Lambda lambda{at("(") ? expectNameList() : std::vector{expectName("a variable")}};
    if (!accept("->") && !acceptAll({"=", ">"}))
        fail("an arrow");
    const ExprId body = expression();
    return add(Expr{std::move(lambda), {body}, rangeFrom(begin)});
}

// A table's name, perhaps with an alias, and then a join.
bool Grammar::atShorthand() const
{
    std::size_t ahead = at(".", 1) ? 3 : 1;
    ahead += atName(ahead) ? 1 : 0;
    return atName() && atAny({"JOIN", "INNER", "LEFT", "RIGHT", "FULL"}, ahead);
}

QueryId Grammar::shorthandQuery()
{
    const int begin = offset();
    m_inShorthand = true;
    const auto leave = qScopeGuard([this] { m_inShorthand = false; });
    Select select;
    const SourceRange start{begin, begin};
    select.items.push_back({add(Expr{Star{}, {}, start}), std::nullopt, start});
    select.from.push_back(joinChain());
    m_inShorthand = false;
    select.where = clause("WHERE");
    Query query;
    query.body = std::move(select);
    return add(std::move(query), begin);
}

}  // namespace joinlens::syntax
