#include "model/base/text.h"
#include "model/findings/edits.h"
#include "model/findings/findings.h"
#include "model/query/describe.h"

#include <fmt/core.h>

namespace joinlens {

void findNaturalJoins(const FindingInput& input, Diagnostics& found)
{
    const BoundQuery& query = input.query;
    for (const Join& join : query.joins) {
        if (join.form != JoinForm::Natural)
            continue;
        std::vector<std::string> names;
        for (const std::string& column : join.sharedColumns)
            names.push_back(spellName(column, query.dialect));
        const auto withUsing = [&](const std::string& columns, const char* effect) {
            return Fix{fmt::format("Write USING ({})", columns),
                       {{join.keywords, edits::inStyleOf(query, join.keywords, joinKeyword(join.kind) + " JOIN")},
                        {{join.range.end, join.range.end},
                         edits::inStyleOf(query, join.keywords, " USING (") + columns + ")"}},
                       effect};
        };
        Diagnostic finding{
            "natural-join", Severity::Warning,
            "NATURAL finds no column name that the tables share, so every row is paired with every other.",
            join.keywords};
        if (!names.empty()) {
            finding.message = fmt::format("NATURAL joins on every name that the tables share: {}. That means {}.",
                                          listed(names), describe(query, join.terms));
            finding.fixes.push_back(withUsing(joined(names, ", "), "The result stays the same."));
        }
        if (names.size() > 1)
            finding.fixes.push_back(
                withUsing(names.front(), "Changes the result: the other columns need no longer agree."));
        found.push_back(std::move(finding));
    }
}

}  // namespace joinlens
