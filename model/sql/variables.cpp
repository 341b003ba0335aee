#include "model/sql/variables.h"

#include <span>

namespace joinlens {

const std::string* Variables::valueOf(std::string_view reference) const
{
    if (!reference.starts_with("${"))
        return nullptr;
    const auto found = m_values.find(asciiUpper(reference.substr(2, reference.size() - 3)));
    return found == m_values.end() ? nullptr : found->second;
}

std::string_view Variables::withValues(std::string_view quoted)
{
    // Variables that are defined by one another could double in length with each statement.
    constexpr std::size_t longest = 4096;
    std::string text;
    std::size_t copied = 0;
    for (std::size_t begin = quoted.find("${"); begin != std::string_view::npos; begin = quoted.find("${", begin + 1)) {
        const std::size_t end = quoted.find('}', begin);
        if (end == std::string_view::npos)
            break;
        const std::string* value = valueOf(quoted.substr(begin, end + 1 - begin));
        if (!value || text.size() + value->size() > longest)
            continue;
        const std::string escaped = quotedWith(*value, quoted.back());
        text.append(quoted.substr(copied, begin - copied)).append(escaped, 1, escaped.size() - 2);
        copied = end + 1;
    }
    return copied == 0 ? quoted : m_texts.emplace_back(text.append(quoted.substr(copied)));
}

void Variables::follow(const std::vector<Token>& tokens)
{
    const std::span<const Token> statement = std::span(tokens).subspan(m_statementStart);
    if (statement.size() == 4 && statement[0].is("DEFINE") && statement[3].kind == TokenKind::String)
        m_values[asciiUpper(statement[1].text)] = &m_texts.emplace_back(unquote(statement[3]));
    if (statement.size() == 2 && statement[0].is("UNDEFINE"))
        m_values.erase(asciiUpper(statement[1].text));
    m_statementStart = tokens.size() + 1;
}

void Variables::append(Token token, std::vector<Token>& tokens)
{
    if (token.is(";"))
        follow(tokens);
    if (token.kind == TokenKind::String || token.kind == TokenKind::QuotedName)
        token.text = withValues(token.text);
    const std::string* value = token.kind == TokenKind::Parameter ? valueOf(token.text) : nullptr;
    if (!value) {
        tokens.push_back(token);
        return;
    }
    // A value is one name or one literal, with its sign. Anything longer stays a variable, which is then refused.
    Lexer lexer(*value, m_dialect);
    std::vector<Token> parts{lexer.next()};
    if (parts.front().is("-"))
        parts.push_back(lexer.next());
    if (parts.back().kind == TokenKind::End || parts.back().kind == TokenKind::Symbol
        || lexer.next().kind != TokenKind::End)
        parts = {token};
    for (Token& part : parts) {
        part.range = token.range;
        tokens.push_back(part);
    }
}

}  // namespace joinlens
