#include "model/sql/words.h"

#include "model/sql/lexer.h"

#include <array>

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

}  // namespace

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
    if (plain && !becomesAnother)
        return std::string(name);
    return dialect->names.quote == '[' ? "[" + quotedWith(name, ']').substr(1) : quotedWith(name, dialect->names.quote);
}

}  // namespace joinlens
