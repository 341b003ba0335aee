#include "model/sql/detect_dialect.h"

#include "model/functions/function_table.h"
#include "model/sql/lexer.h"

#include <algorithm>
#include <map>
#include <span>

namespace joinlens {

namespace {

struct Sign {
    Dialect dialect;
    std::vector<std::string_view> tokens;
};

// Most scripts lack the words of every sign, and searching is much quicker than reading tokens.
std::vector<Sign> possibleSigns(std::string_view script)
{
    const std::string upper = asciiUpper(script);
    std::map<std::string_view, bool> searched{{"#", true}, {"_", true}};
    const auto occurs = [&](std::string_view word) {
        if (!searched.contains(word))
            searched[word] = upper.find(word) != std::string::npos;
        return searched[word];
    };

    std::vector<Sign> signs;
    for (const Dialect dialect : dialects()) {
        for (const std::string_view written : dialect->signs) {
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
    return wanted == "_" || token.is(wanted);
}

bool endsWith(std::span<const Token> tokens, const Sign& sign)
{
    return tokens.size() >= sign.tokens.size()
           && std::ranges::equal(sign.tokens, tokens.last(sign.tokens.size()), fits);
}

}  // namespace

Dialect detectDialect(std::string_view script)
{
    const std::vector<Sign> signs = possibleSigns(script);
    if (signs.empty())
        return standardDialect();

    Lexer lexer(script, standardDialect());
    std::vector<Token> tokens;
    for (Token token = lexer.next(); token.kind != TokenKind::End; token = lexer.next()) {
        tokens.push_back(token);
        for (const Sign& sign : signs) {
            if (endsWith(tokens, sign))
                return sign.dialect;
        }
    }
    return standardDialect();
}

}  // namespace joinlens
