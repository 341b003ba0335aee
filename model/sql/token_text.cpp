// The text of tokens: a string's content, a script's comments, and SQL on one line.

#include "model/sql/lexer.h"
#include "model/sql/words.h"

#include <QString>

#include <charconv>

namespace joinlens {

namespace {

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
    const char prefix = asciiUpper(text[0]);
    const bool backslashEscapes = token.escapes || prefix == 'E';
    text.remove_prefix(startsWord(text[0]) ? 1 : 0);
    if (prefix == 'Q')
        return std::string(text.substr(2, text.size() - 4));
    if (token.tripled)
        text = text.substr(2, text.size() - 4);
    std::string content;
    for (std::size_t i = 1; i + 1 < text.size(); ++i) {
        if (backslashEscapes && text[i] == '\\') {
            // MySQL keeps these two for LIKE.
            const bool staysEscaped = prefix != 'E' && (text[i + 1] == '%' || text[i + 1] == '_');
            content += staysEscaped ? "\\" : "";
            content += escaped(text, ++i);
            continue;
        }
        content += text[i];
        i += text[i] == text.back() && !token.tripled && prefix != 'R' ? 1 : 0;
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

int afterStatement(const std::string& script, SourceRange statement)
{
    std::size_t end = script.find_first_not_of(" \t\r\n", statement.end);
    if (end == std::string::npos || script[end] != ';')
        return statement.end;
    const std::size_t lineEnd = script.find_first_not_of(" \t\r", ++end);
    return static_cast<int>(lineEnd != std::string::npos && script[lineEnd] == '\n' ? lineEnd + 1 : end);
}

}  // namespace joinlens
