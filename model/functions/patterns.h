#pragma once

// LIKE, SIMILAR TO and regular expressions, as PostgreSQL reads them. All throw `ValueError`.

#include "model/functions/regex_engine.h"
#include "model/functions/regex_syntax.h"

#include <optional>
#include <string_view>

namespace joinlens {

/// An empty `escape` means that there is none.
bool matchesLike(std::string_view text, std::string_view pattern, std::string_view escape, bool ignoreCase);
bool matchesSimilar(std::string_view text, std::string_view pattern, std::string_view escape);

class Regex {
public:
    /// Of PostgreSQL's flags, `i`, `c` and `g` are known.
    Regex(std::string_view pattern, std::string_view flags);

    bool occursIn(std::string_view text) const;
    /// The first match from that place on, and of those the longest or shortest, as the pattern prefers.
    std::optional<RegexMatch> find(const QString& text, qsizetype from) const;
    /// The first match or, with the flag `g` or `all`, each in turn.
    std::vector<RegexMatch> findEach(const QString& text, bool all = false) const;
    int groupCount() const { return m_expression.groupCount(); }

private:
    Regex(const PerlPattern& pattern, std::string_view flags);

    CompiledRegex m_expression;
    bool m_global = false;
    PreferredMatch m_preferred;
};

}  // namespace joinlens
