#pragma once

#include "views/panels/cards.h"

namespace joinlens {

/// A few words for the kind of finding.
QString findingTitle(const Diagnostic& diagnostic);

/// The errors, warnings and notices of one query, and those of the script around it, each with its fixes.
class FindingsPanel : public CardList {
    Q_OBJECT

public:
    /// `query` may be null.
    void setFindings(const Report& report, const QueryReport* query);
    /// Of the errors and warnings.
    int count() const { return m_count; }

private:
    void addFinding(const Diagnostic& diagnostic, int number, const LineIndex& lines);

    int m_count = 0;
};

}  // namespace joinlens
