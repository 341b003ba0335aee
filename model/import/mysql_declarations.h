#pragma once

#include "model/import/dump_lexer.h"

#include <set>

namespace joinlens {

/// MySQL's declarations in standard SQL.
class MysqlTranslator {
public:
    explicit MysqlTranslator(const DumpLexer& lexer) : m_lexer(lexer) {}

    /// What follows the name in CREATE TABLE.
    std::string tableBody(std::span<const Token> tokens);
    /// What in a view's query would give other values by our rules than by MySQL's. Empty if nothing does.
    std::string unsafePartOf(std::span<const Token> query) const;
    /// Of a view. What its functions give is compared without case, as their arguments are.
    std::string query(std::span<const Token> tokens) const;
    std::string sql(std::span<const Token> tokens, std::string_view afterTextCall = "") const;

    /// Whether any column so far compares text without its case.
    bool ignoresCase() const { return m_ignoresCase; }

private:
    std::string column(std::span<const Token> tokens, bool tableIgnoresCase);

    const DumpLexer& m_lexer;
    bool m_ignoresCase = false;
    std::set<std::string> m_columnsWithCase;
};

}  // namespace joinlens
