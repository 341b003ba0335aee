#pragma once

// PostgreSQL's regular expressions, rewritten for an engine that follows Perl.

#include <QString>

namespace joinlens {

/// Which of the matches that start at one place PostgreSQL takes. Perl takes the first that it comes to.
enum class PreferredMatch { First, Longest, Shortest };

struct PerlPattern {
    QString text;
    PreferredMatch preferred = PreferredMatch::First;  // `First` where the two are sure to agree.
};

/// Throws `ValueError` for syntax that Perl would read in another way.
PerlPattern inPerlSyntax(const QString& pattern);

/// The index of the bracket that closes the class which opens at `opening`.
qsizetype endOfClass(const QString& pattern, qsizetype opening);

}  // namespace joinlens
