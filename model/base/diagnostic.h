#pragma once

#include "model/base/source.h"

#include <stdexcept>

namespace joinlens {

enum class Severity { Error, Warning, Info };

struct Fix {
    std::string title;
    std::vector<TextEdit> edits;
    std::string effect = {};   // Says whether the result changes.
    std::string preview = {};  // Rows and totals before and after, once it was tried on the user's data.
};

struct Diagnostic {
    std::string code;
    Severity severity = Severity::Error;
    std::string message;
    SourceRange range;
    std::vector<Fix> fixes = {};
};

using Diagnostics = std::vector<Diagnostic>;

inline bool hasSeverity(const Diagnostics& diagnostics, Severity severity)
{
    return std::any_of(diagnostics.begin(), diagnostics.end(),
                       [severity](const Diagnostic& diagnostic) { return diagnostic.severity == severity; });
}

/// Abandons the work on one statement, and says where and why.
class SqlError : public std::runtime_error {
public:
    SqlError(std::string code, const std::string& message, SourceRange range, std::vector<Fix> fixes = {})
        : std::runtime_error(message), m_diagnostic{std::move(code), Severity::Error, message, range, std::move(fixes)}
    {
    }
    const Diagnostic& diagnostic() const { return m_diagnostic; }

private:
    Diagnostic m_diagnostic;
};

}  // namespace joinlens
