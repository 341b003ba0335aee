#include "model/sql/parser.h"

#include "model/base/limits.h"
#include "model/sql/grammar.h"

#include <fmt/core.h>

namespace joinlens {

syntax::Script parseScript(std::string_view text, Dialect dialect, int offset)
{
    if (text.size() <= maxScriptBytes)
        return syntax::Grammar(text, dialect, offset).parse();
    syntax::Script script;
    script.dialect = dialect;
    script.diagnostics.push_back({"script-too-large",
                                  Severity::Error,
                                  "The script is larger than 16 MB. Load its rows from a data file instead.",
                                  {}});
    return script;
}

}  // namespace joinlens

namespace joinlens::syntax {

namespace {
constexpr std::string_view tooDeep = "nesting-too-deep";
}

Grammar::Grammar(std::string_view text, Dialect dialect, int offset) : TokenCursor(text, dialect, offset), m_text(text)
{
    m_script.dialect = dialect;
    // Moving them as the list grows would take longer than reading them.
    m_script.expressions.reserve(tokenCount() * 2 / 3);
}

Script Grammar::parse() &&
{
    while (peek().kind != TokenKind::End) {
        if (!accept(";"))
            statement();
    }
    return std::move(m_script);
}

void Grammar::statement()
{
    const int begin = offset();
    const std::size_t start = position();
    m_broken = false;
    m_positionalParameters = 0;
    m_tallest = 0;
    Statement statement;
    try {
        action(statement);
        if (!atStatementEnd()) {
            const bool startsAnother = atAny({"SELECT", "CREATE", "INSERT", "DROP", "ALTER"});
            report(unexpected(startsAnother ? "';' before the next statement" : "the end of the statement"));
            if (!startsAnother || position() == start)
                skipStatement();
        }
    } catch (const SqlError& error) {
        report(error);
        statement.action = Skipped{};
        skipStatement();
    }
    // In a broken statement such a word is more likely a keyword out of place.
    if (const Diagnostics unquoted = takeUnquotedNames(); !m_broken)
        append(m_script.diagnostics, unquoted);
    statement.range = rangeFrom(begin);
    statement.broken = m_broken;
    if (m_broken) {
        const std::size_t end = position();
        rewind(start);
        statement.mayChange = tablesWrittenTo();
        takeUnquotedNames();
        rewind(end);
    }
    m_script.statements.push_back(std::move(statement));
}

void Grammar::action(Statement& statement)
{
    const Token first = peek();
    const std::size_t start = position();
    if (atChange()) {
        change(statement);
        return;
    }
    if (atQuery()) {
        statement.action = BareQuery{};
        statement.query = query();
        return;
    }
    if (grammar().changesRows && accept("TRUNCATE")) {
        truncate(statement);
        return;
    }
    if (at("SET") && peek(1).kind == TokenKind::Parameter) {
        advance();
        const std::string name(advance().text);
        if (!acceptAny({"=", ":="}))
            fail("'='");
        statement.action = SetParameter{name, expression()};
        return;
    }
    if (engineStatement(statement) || setting(statement) || (accept("CREATE") && create(statement))
        || (first.is("ALTER") && alter(statement)) || (first.is("DROP") && drop(statement)))
        return;

    rewind(start);
    if (atAny({"ATTACH", "COPY", "LOAD", "UNLOAD"}) || (at("VACUUM") && (at("INTO", 1) || at("INTO", 2)))) {
        throw SqlError("touches-files",
                       fmt::format("{} would touch a file, which a script may not do. Add the file as data instead.",
                                   at("VACUUM") ? "VACUUM INTO" : asciiUpper(first.text)),
                       first.range);
    }
    skip(statement);
}

void Grammar::skipStatement()
{
    // The body of a trigger has semicolons of its own.
    const bool trigger = at("CREATE") && (at("TRIGGER", 1) || at("TRIGGER", 2));
    int open = 0;
    while (peek().kind != TokenKind::End && (open > 0 || !at(";"))) {
        if (peek().kind == TokenKind::Unclosed)
            report(unexpected(""));
        if (trigger)
            open += static_cast<int>(atAny({"BEGIN", "CASE"})) - static_cast<int>(at("END"));
        advance();
    }
}

// Later errors in a statement mostly follow from its first.
void Grammar::report(const SqlError& error)
{
    if (!m_broken)
        m_script.diagnostics.push_back(error.diagnostic());
    m_broken = true;
}

SourceRange Grammar::recover(const SqlError& error, std::size_t start)
{
    if (error.diagnostic().code == tooDeep)
        throw SqlError(error);
    report(error);
    rewind(start);
    const int begin = offset();
    while (!atStatementEnd()
           && !atAny({",", ")", "FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "UNION", "INTERSECT", "EXCEPT",
                      "JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "NATURAL", "ON"}))
        skipItem();
    return rangeFrom(begin);
}

void Grammar::refuseIf(bool found, std::string_view construct) const
{
    if (found)
        throw SqlError("syntax-error", fmt::format("{} is not supported.", construct), peek().range);
}

// The statement can still be read, so it keeps its joins.
void Grammar::require(bool allowed, std::string_view construct, SourceRange range)
{
    if (!allowed)
        m_script.diagnostics.push_back(
            {"syntax-error", Severity::Error, fmt::format("{} has no {}.", m_script.dialect->title, construct), range});
}

int Grammar::checkedHeight(int height, SourceRange range)
{
    // The statement, its clause and the test around the nested part are not held against it.
    constexpr int frame = 4;
    if (height > maxNesting + frame) {
        throw SqlError(std::string(tooDeep),
                       "This is nested more than 1,000 levels deep. Brackets, calls and subqueries count, and so do "
                       "chains of joins and of operators other than AND and OR.",
                       range);
    }
    return height;
}

}  // namespace joinlens::syntax
