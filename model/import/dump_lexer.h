#pragma once

#include "model/sql/lexer.h"

#include <span>

namespace joinlens {

enum class DumpFlavour { Standard, Mysql };

/// The tokens of a dump, statement by statement, without what is meant only for psql or the mysql client.
class DumpLexer {
public:
    DumpLexer(std::string_view text, DumpFlavour flavour, std::size_t offset = 0);

    /// Moves to the first token of the next statement. False at the end of the text.
    bool startStatement();
    /// At the end of a statement its kind is `End`.
    const Token& peek() const { return m_token; }
    Token advance();
    bool accept(std::string_view word);
    bool atStatementEnd() const { return m_token.kind == TokenKind::End; }
    std::vector<Token> restOfStatement();
    void skipStatement();
    /// At the end of a COPY statement: the lines that follow it. Nothing if they do not end in `\.`.
    std::optional<std::string_view> takeCopyLines();

    /// What followed the last `\connect`.
    std::string_view connection() const { return m_connection; }
    /// Where a string or a comment opens that is never closed, if one was met.
    std::optional<int> unclosedAt() const { return m_unclosedAt; }
    /// The content of a string.
    std::string stringIn(const Token& token) const;

private:
    Token scan();
    Token scanMysqlString(std::size_t begin);
    bool skipMysqlComment();
    void skipClientCommands();
    void skipLine();

    std::string_view m_text;
    DumpFlavour m_flavour;
    std::size_t m_offset;
    Token m_token;
    std::string_view m_connection;
    bool m_inVersionedComment = false;
    std::optional<int> m_unclosedAt;
};

/// A table's name, which may be qualified.
struct DumpName {
    std::string database;
    std::string name;
};

std::string nameIn(const Token& token);
/// Takes it from the front of the tokens.
DumpName takeName(std::span<const Token>& tokens);
/// Takes the words from the front, if all are there.
bool takeWords(std::span<const Token>& tokens, std::initializer_list<std::string_view> words);
bool hasWord(std::span<const Token> tokens, std::string_view word);

}  // namespace joinlens
