#include "model/sql/dialect.h"

#include "model/sql/lexer.h"

#include <array>

namespace joinlens {

std::string_view dialectName(Dialect dialect)
{
    switch (dialect) {
    case Dialect::Ksqldb: return "ksqldb";
    case Dialect::Kylin: return "kylin";
    case Dialect::Standard: break;
    }
    return "standard";
}

std::optional<Dialect> dialectNamed(std::string_view name)
{
    for (const Dialect dialect : {Dialect::Standard, Dialect::Ksqldb, Dialect::Kylin}) {
        if (equalsIgnoringCase(name, dialectName(dialect)))
            return dialect;
    }
    return std::nullopt;
}

Dialect detectDialect(std::string_view script)
{
    // Most scripts have none of these words, and searching is much quicker than reading tokens.
    const std::string upper = asciiUpper(script);
    const auto occurs = [&upper](std::string_view word) { return upper.find(word) != std::string::npos; };
    if (std::ranges::none_of(std::array{"STREAM", "EMIT", "WITHIN", "KAFKA_TOPIC", "{"}, occurs))
        return Dialect::Standard;
    Lexer lexer(script, Dialect::Standard);
    Token earlier;
    Token previous;
    for (Token token = lexer.next(); token.kind != TokenKind::End; token = lexer.next()) {
        const bool createsStream =
            token.is("STREAM") && (previous.is("CREATE") || previous.is("REPLACE") || previous.is("SOURCE"));
        const bool emits = previous.is("EMIT") && (token.is("CHANGES") || token.is("FINAL"));
        const bool joinsWithin = earlier.is("WITHIN") && (previous.kind == TokenKind::Number || previous.is("("));
        const bool namesTopic = previous.is("KAFKA_TOPIC") && token.is("=") && (earlier.is("(") || earlier.is(","));
        if (createsStream || emits || joinsWithin || namesTopic)
            return Dialect::Ksqldb;
        if (previous.is("{") && (token.is("FN") || token.is("D") || token.is("TS")))
            return Dialect::Kylin;
        earlier = previous;
        previous = token;
    }
    return Dialect::Standard;
}

std::string nameKey(std::string_view name, Dialect dialect)
{
    return dialect == Dialect::Ksqldb ? std::string(name) : asciiLower(name);
}

std::string spellName(std::string_view name, Dialect dialect)
{
    const Token token = Lexer(name, dialect).next();
    const bool plain = token.kind == TokenKind::Word && !token.reserved && token.text.size() == name.size();
    if (plain && (dialect != Dialect::Ksqldb || name == asciiUpper(name)))
        return std::string(name);
    return quotedWith(name, dialect == Dialect::Ksqldb ? '`' : '"');
}

}  // namespace joinlens
