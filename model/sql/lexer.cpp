#include "model/sql/lexer.h"

#include <QString>

#include <array>
#include <charconv>

namespace joinlens {

namespace {

const std::vector<std::string_view>& reservedWords()
{
    static const std::vector<std::string_view> words = {
        "ALL",  "AND",   "AS",        "ASC",    "BETWEEN", "CASE",  "CAST",    "CREATE", "CROSS",  "DESC",   "DISTINCT",
        "ELSE", "END",   "EXCEPT",    "EXISTS", "FALSE",   "FETCH", "FROM",    "FULL",   "GROUP",  "HAVING", "ILIKE",
        "IN",   "INNER", "INTERSECT", "INTO",   "IS",      "JOIN",  "LATERAL", "LEFT",   "LIKE",   "LIMIT",  "NATURAL",
        "NOT",  "NULL",  "ON",        "OR",     "ORDER",   "OUTER", "QUALIFY", "RIGHT",  "SELECT", "TABLE",  "THEN",
        "TRUE", "UNION", "USING",     "VALUES", "WHEN",    "WHERE", "WITH",
    };
    return words;
}

bool isReserved(std::string_view word)
{
    // The few that share a word's first letter are quicker to compare than the word is to hash.
    static const std::array<std::vector<std::string_view>, 256> byInitial = [] {
        std::array<std::vector<std::string_view>, 256> lists;
        for (const std::string_view reserved : reservedWords())
            lists.at(reserved[0]).push_back(reserved);
        return lists;
    }();
    return std::ranges::any_of(byInitial[static_cast<unsigned char>(asciiUpper(word[0]))],
                               [word](std::string_view reserved) { return equalsIgnoringCase(word, reserved); });
}

bool startsWord(char c)
{
    return (asciiUpper(c) >= 'A' && asciiUpper(c) <= 'Z') || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

bool continuesWord(char c)
{
    return startsWord(c) || isDigit(c) || c == '$';
}

/// What the escape after a backslash stands for. `at` moves to its last character.
std::string escaped(std::string_view text, std::size_t& at)
{
    const char letter = text[at];
    const bool octal = letter >= '0' && letter <= '7';
    const std::size_t kind = std::string_view("xuU").find(letter);
    if (octal || kind != std::string_view::npos) {
        const std::string_view digits = octal ? text.substr(at, 3) : text.substr(at + 1, 2U << kind);
        std::uint32_t code = 0;
        const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), code, octal ? 8 : 16);
        if (read.ec == std::errc()) {
            at = read.ptr - text.data() - 1;
            if (octal || letter == 'x')
                return {static_cast<char>(code)};
            return QString::fromStdU32String({static_cast<char32_t>(code)}).toStdString();
        }
    }
    const std::size_t known = std::string_view("ntrbf").find(letter);
    return {known == std::string_view::npos ? letter : "\n\t\r\b\f"[known]};
}

}  // namespace

Lexer::Lexer(std::string_view script, Dialect dialect, int offset)
    : m_script(script), m_dialect(dialect), m_offset(offset)
{
}

// SQL pasted from web pages and mail has no-break spaces, zero-width spaces and byte order marks.
std::size_t Lexer::spaceLength(std::size_t offset) const
{
    if (static_cast<unsigned char>(at(offset)) < 0x80)
        return isSpace(at(offset)) ? 1 : 0;
    for (const std::string_view space : {"\u00A0", "\u200B", "\uFEFF", "\u3000"}) {
        if (m_script.substr(offset).starts_with(space))
            return space.size();
    }
    return 0;
}

void Lexer::skipWord()
{
    while (continuesWord(at(m_offset))
           && (static_cast<unsigned char>(at(m_offset)) < 0x80 || spaceLength(m_offset) == 0))
        ++m_offset;
}

Token Lexer::next()
{
    Token token = nextOrComment();
    while (token.kind == TokenKind::Comment)
        token = nextOrComment();
    return token;
}

Token Lexer::nextOrComment()
{
    while (const std::size_t length = spaceLength(m_offset))
        m_offset += length;
    const std::size_t begin = m_offset;
    Token token;
    token.kind = begin < m_script.size() ? scan() : TokenKind::End;
    token.range = {static_cast<int>(begin), static_cast<int>(m_offset)};
    token.text = textIn(m_script, token.range);
    if (token.kind != TokenKind::Word)
        return token;
    const std::span<const std::string_view> own = m_dialect->lexis.reservedWords;
    token.needsQuotes = std::ranges::any_of(own, [&token](std::string_view word) { return token.is(word); });
    token.reserved = isReserved(token.text) && (own.empty() || token.needsQuotes);
    return token;
}

bool Lexer::followsWord(std::string_view word) const
{
    std::size_t end = m_offset;
    while (end > 0 && isSpace(at(end - 1)))
        --end;
    const std::size_t begin = end - std::min(end, word.size());
    return equalsIgnoringCase(m_script.substr(begin, end - begin), word)
           && (begin == 0 || !continuesWord(at(begin - 1)));
}

TokenKind Lexer::scan()
{
    const char first = at(m_offset);
    const char second = at(m_offset + 1);
    const char before = m_offset > 0 ? at(m_offset - 1) : ' ';
    if (const char prefix = asciiUpper(first); second == '\'' && (prefix == 'X' || prefix == 'N' || prefix == 'E')) {
        ++m_offset;
        return scanQuoted('\'', prefix == 'X' ? TokenKind::Blob : TokenKind::String, prefix == 'E');
    }
    if (startsWord(first)) {
        skipWord();
        return TokenKind::Word;
    }
    if (isDigit(first) || (first == '.' && isDigit(second) && !continuesWord(before)))
        return scanNumber();
    if (first == second && (first == '-' || (first == '/' && m_dialect->lexis.slashComments))) {
        m_offset = std::min(m_script.find_first_of("\r\n", m_offset), m_script.size());
        return TokenKind::Comment;
    }
    if (first == '/' && second == '*')
        return scanUntil("*/", m_offset + 2, TokenKind::Comment);
    if (first == '\'')
        return scanQuoted(first, TokenKind::String);
    if (first == '"' || first == '`')
        return scanQuoted(first, TokenKind::QuotedName);
    const bool subscript = continuesWord(before) || before == ')' || before == ']';
    if (first == '[' && m_dialect->lexis.bracketedNames && !subscript && second != ']' && !followsWord("ARRAY"))
        return scanQuoted(']', TokenKind::QuotedName);
    if (first == '$')
        return scanDollar();
    const bool asksForKeys = second == '&' || (second == '|' && at(m_offset + 2) != '|');
    // In a[1:2] the colon begins no parameter.
    const bool named =
        (first == '@' || (first == ':' && !(isDigit(before) && isDigit(second)))) && continuesWord(second);
    if ((first == '?' && !asksForKeys) || named) {
        ++m_offset;
        while (first == '?' && isDigit(at(m_offset)))
            ++m_offset;
        if (first != '?')
            skipWord();
        return TokenKind::Parameter;
    }
    return scanSymbol();
}

TokenKind Lexer::scanQuoted(char closing, TokenKind kind, bool backslashEscapes)
{
    for (++m_offset; m_offset < m_script.size(); ++m_offset) {
        const char c = m_script[m_offset];
        if ((c == closing && at(m_offset + 1) == closing) || (backslashEscapes && c == '\\')) {
            ++m_offset;
        } else if (c == closing) {
            ++m_offset;
            return kind;
        }
    }
    m_offset = m_script.size();
    return TokenKind::Unclosed;
}

TokenKind Lexer::scanUntil(std::string_view closing, std::size_t from, TokenKind kind)
{
    const std::size_t found = m_script.find(closing, from);
    m_offset = found == std::string_view::npos ? m_script.size() : found + closing.size();
    return found == std::string_view::npos ? TokenKind::Unclosed : kind;
}

TokenKind Lexer::scanNumber()
{
    const auto skipDigits = [this] {
        while (isDigit(at(m_offset)))
            ++m_offset;
    };
    const std::size_t begin = m_offset;
    skipDigits();
    if (at(m_offset) == '.') {
        ++m_offset;
        skipDigits();
    }
    const std::size_t sign = at(m_offset + 1) == '+' || at(m_offset + 1) == '-' ? 1 : 0;
    if (asciiUpper(at(m_offset)) == 'E' && isDigit(at(m_offset + 1 + sign))) {
        m_offset += 1 + sign;
        skipDigits();
    }
    // Letters stay in the token, so that 0x1F is refused and not read as 0 with an alias.
    const std::string_view number = m_script.substr(begin, m_offset - begin);
    skipWord();
    const bool isName = m_dialect->lexis.namesStartWithDigits && m_offset > begin + number.size() && allDigits(number);
    return isName ? TokenKind::Word : TokenKind::Number;
}

TokenKind Lexer::scanDollar()
{
    if (at(m_offset + 1) == '{')
        return scanUntil("}", m_offset, TokenKind::Parameter);
    std::size_t end = m_offset + 1;
    while (startsWord(at(end)) || isDigit(at(end)))
        ++end;
    if (at(end) == '$' && !isDigit(at(m_offset + 1)))
        return scanUntil(m_script.substr(m_offset, end + 1 - m_offset), end + 1, TokenKind::String);
    const bool named = end > m_offset + 1;
    m_offset = end;
    return named ? TokenKind::Parameter : TokenKind::Symbol;
}

TokenKind Lexer::scanSymbol()
{
    const std::string_view rest = m_script.substr(m_offset);
    if (std::string_view("<>!=|:-~#@&?").find(rest[0]) != std::string_view::npos) {
        for (const std::string_view symbol :
             {"!~~*", "!~~", "~~*", "~~", "<=>", "->>", "#>>", "!~*", "<=", ">=", "<>", "!=", "==",
              "||",   "::",  ":=",  "->", "!~",  "~*",  "#>",  "@>",  "<@", "&&", "?|", "?&", "<<"}) {
            const bool beginsParameter =
                symbol == "<@" && continuesWord(at(m_offset + 2)) && !equalsIgnoringCase(rest.substr(2, 6), "ARRAY[");
            if (rest.starts_with(symbol) && !beginsParameter) {
                m_offset += symbol.size();
                return TokenKind::Symbol;
            }
        }
    }
    ++m_offset;
    return TokenKind::Symbol;
}

std::vector<Token> commentsStarting(std::string_view script, Dialect dialect, std::string_view prefix)
{
    std::vector<Token> comments;
    if (script.find(prefix) == std::string_view::npos)
        return comments;
    Lexer lexer(script, dialect);
    for (Token token = lexer.nextOrComment(); token.kind != TokenKind::End; token = lexer.nextOrComment()) {
        if (token.kind != TokenKind::Comment || !token.text.starts_with(prefix))
            continue;
        token.text = trimmed(token.text);
        token.range.end = token.range.begin + static_cast<int>(token.text.size());
        comments.push_back(token);
    }
    return comments;
}

std::string unquote(const Token& token)
{
    std::string_view text = token.text;
    if (text.starts_with('$')) {
        const std::size_t tag = text.find('$', 1) + 1;
        return std::string(text.substr(tag, text.size() - 2 * tag));
    }
    const bool backslashEscapes = asciiUpper(text[0]) == 'E';
    text.remove_prefix(startsWord(text[0]) ? 1 : 0);
    std::string content;
    for (std::size_t i = 1; i + 1 < text.size(); ++i) {
        if (backslashEscapes && text[i] == '\\') {
            content += escaped(text, ++i);
            continue;
        }
        content += text[i];
        i += text[i] == text.back() ? 1 : 0;
    }
    return content;
}

std::string oneLine(std::string_view script, SourceRange range, Dialect dialect, std::size_t characters)
{
    Lexer lexer(script.substr(0, range.end), dialect, range.begin);
    std::string line;
    int previousEnd = range.begin;
    for (Token token = lexer.next(); token.kind != TokenKind::End && line.size() / 4 <= characters;
         token = lexer.next()) {
        if (token.range.begin > previousEnd && !line.empty())
            line += ' ';
        line += token.text;
        previousEnd = token.range.end;
    }
    std::replace_if(line.begin(), line.end(), isSpace, ' ');
    return shortened(line, characters);
}

const std::vector<std::string_view>& keywords()
{
    static const std::vector<std::string_view> words = [] {
        std::vector<std::string_view> all = {
            "ALTER",  "ANY",       "BIGINT",    "BOOLEAN", "BY",        "CHANGES",    "CHECK",  "CONSTRAINT", "CUBE",
            "DATE",   "DECIMAL",   "DEFAULT",   "DOUBLE",  "DROP",      "EMIT",       "ESCAPE", "FILTER",     "FOREIGN",
            "GRACE",  "GROUPING",  "INSERT",    "INT",     "INTEGER",   "INTERVAL",   "KEY",    "NULLS",      "OFFSET",
            "OVER",   "PARTITION", "PERIOD",    "PRIMARY", "RECURSIVE", "REFERENCES", "ROLLUP", "SET",        "STREAM",
            "STRING", "TEXT",      "TIMESTAMP", "UNIQUE",  "VARCHAR",   "VIEW",       "WINDOW", "WITHIN",
        };
        all.insert(all.end(), reservedWords().begin(), reservedWords().end());
        return all;
    }();
    return words;
}

std::string spellName(std::string_view name, Dialect dialect)
{
    const Token token = Lexer(name, dialect).next();
    const bool plain =
        token.kind == TokenKind::Word && !token.reserved && !token.needsQuotes && token.text.size() == name.size();
    const bool becomesAnother = dialect->names.caseCounts && dialect->names.upperCasesBare && name != asciiUpper(name);
    return plain && !becomesAnother ? std::string(name) : quotedWith(name, dialect->names.quote);
}

int afterStatement(const std::string& script, SourceRange statement)
{
    std::size_t end = script.find_first_not_of(" \t\r\n", statement.end);
    if (end == std::string::npos || script[end] != ';')
        return statement.end;
    const std::size_t lineEnd = script.find_first_not_of(" \t\r", ++end);
    return static_cast<int>(lineEnd != std::string::npos && script[lineEnd] == '\n' ? lineEnd + 1 : end);
}

}  // namespace joinlens
