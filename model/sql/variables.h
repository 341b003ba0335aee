#pragma once

#include "model/sql/lexer.h"

#include <deque>
#include <map>
#include <string>
#include <vector>

namespace joinlens {

/// Follows a script's DEFINE and UNDEFINE, and puts each variable's text in place of `${name}`.
class Variables {
public:
    explicit Variables(Dialect dialect) : m_dialect(dialect) {}

    /// Adds the next token of the script, or those that it stands for. They keep its range, and their text lives as
    /// long as this does.
    void append(Token token, std::vector<Token>& tokens);

private:
    const std::string* valueOf(std::string_view reference) const;
    std::string_view withValues(std::string_view quoted);
    void follow(const std::vector<Token>& tokens);

    Dialect m_dialect;
    std::map<std::string, const std::string*> m_values;  // By their names in upper case.
    std::deque<std::string> m_texts;
    std::size_t m_statementStart = 0;
};

}  // namespace joinlens
