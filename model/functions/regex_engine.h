#pragma once

// PCRE2 is called directly, because QRegularExpression cannot be stopped in the middle of a search.

#include <QString>

#include <memory>
#include <optional>
#include <vector>

struct pcre2_real_code_16;

namespace joinlens {

struct RegexMatch {
    QString subject;
    std::vector<qsizetype> offsets;  // The start and end of each group; -1 for one that took no part.

    qsizetype start(qsizetype group = 0) const { return 2 * group < std::ssize(offsets) ? offsets[2 * group] : -1; }
    qsizetype end() const { return offsets[1]; }
    QString captured(qsizetype group) const;
};

/// A pattern in Perl's syntax, in which a dot matches line ends too.
class CompiledRegex {
public:
    enum class Start { Anywhere, AtOffset };

    /// Throws `ValueError`.
    explicit CompiledRegex(const QString& pattern);

    const QString& pattern() const { return m_pattern; }
    int groupCount() const;
    /// `text` must be valid UTF-16. Throws `ValueError` at the engine's limit, and `Interrupted`.
    std::optional<RegexMatch> search(const QString& text, qsizetype from, Start start = Start::Anywhere) const;

private:
    QString m_pattern;
    std::shared_ptr<pcre2_real_code_16> m_code;
};

}  // namespace joinlens
