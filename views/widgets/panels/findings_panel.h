#pragma once

#include "views/widgets/panels/cards.h"

namespace joinlens {

/// The errors, warnings and notices of one query, and those of the script around it, each with its fixes.
class FindingsPanel : public CardList {
    Q_OBJECT

public:
    /// `query` may be null.
    void setFindings(const Report& report, const QueryReport* query);
    /// Of the errors and warnings.
    int count() const { return m_count; }

signals:
    void optionsRequested(const std::string& path);

private:
    void addFinding(const Diagnostic& diagnostic, int number, const LineIndex& lines);
    void addFileNotices(const Report& report, const std::string& path, const std::vector<std::string>& messages);

    int m_count = 0;
};

}  // namespace joinlens
