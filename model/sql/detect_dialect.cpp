#include "model/sql/detect_dialect.h"

#include "model/functions/function_table.h"
#include "model/sql/lexer.h"

#include <algorithm>
#include <map>
#include <span>

namespace joinlens {

namespace {

using Runs = std::vector<std::string_view> DialectDescriptor::*;

struct Sign {
    Dialect dialect;
    std::vector<std::string_view> tokens;

    bool opensScript() const { return tokens.front() == "^"; }
};

// Most scripts lack the words of every sign, and searching is much quicker than reading tokens.
std::vector<Sign> possibleSigns(std::string_view script, Runs runs)
{
    const std::string upper = asciiUpper(script);
    std::map<std::string_view, bool> searched{{"#", true}, {"_", true}, {"^", true}};
    const auto occurs = [&](std::string_view word) {
        if (!searched.contains(word))
            searched[word] = upper.find(word) != std::string::npos;
        return searched[word];
    };

    std::vector<Sign> signs;
    for (const Dialect dialect : dialects()) {
        for (const std::string_view written : dialect.operator->()->*runs) {
            Sign sign{dialect, splitText(written, " ")};
            if (std::ranges::all_of(sign.tokens, occurs))
                signs.push_back(std::move(sign));
        }
    }
    return signs;
}

bool fits(std::string_view wanted, const Token& token)
{
    if (wanted == "#")
        return token.kind == TokenKind::Number;
    if (wanted == "^")
        return token.kind == TokenKind::QuotedName || (token.kind == TokenKind::Word && !token.reserved);
    return wanted == "_" || token.is(wanted);
}

bool endsWith(std::span<const Token> tokens, const Sign& sign)
{
    return tokens.size() >= sign.tokens.size()
           && std::ranges::equal(sign.tokens, tokens.last(sign.tokens.size()), fits);
}

std::optional<DialectSign> firstSign(std::string_view script, Runs runs)
{
    std::vector<Sign> signs = possibleSigns(script, runs);
    Lexer lexer(script, standardDialect());
    std::vector<Token> tokens;
    for (Token token = lexer.next(); token.kind != TokenKind::End && !signs.empty(); token = lexer.next()) {
        tokens.push_back(token);
        for (const Sign& sign : signs) {
            if (endsWith(tokens, sign))
                return DialectSign{sign.dialect, tokens[tokens.size() - sign.tokens.size()].range};
        }
        std::erase_if(
            signs, [&tokens](const Sign& sign) { return sign.opensScript() && tokens.size() >= sign.tokens.size(); });
    }
    return std::nullopt;
}

}  // namespace

Dialect detectDialect(std::string_view script)
{
    const std::optional<DialectSign> sign = firstSign(script, &DialectDescriptor::signs);
    return sign ? sign->dialect : standardDialect();
}

std::optional<DialectSign> hintedDialect(std::string_view script)
{
    return firstSign(script, &DialectDescriptor::hints);
}

}  // namespace joinlens
