#include "model/present/hidden_values.h"

#include "model/base/json.h"
#include "model/query/describe.h"
#include "model/session/session.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <algorithm>

namespace joinlens {

namespace {

// Any other message may quote anything.
bool quotesOnlyTheQuery(const QueryReport& query, const Diagnostic& diagnostic)
{
    constexpr std::array<std::string_view, 4> aboutNames{"unknown-table", "missing-data", "parameter-not-set",
                                                         "table-row-is-later"};
    const auto isIn = [&diagnostic](const Diagnostics& known) {
        return std::ranges::find(known, diagnostic.message, &Diagnostic::message) != known.end();
    };
    return contains(aboutNames, diagnostic.code) || isIn(query.script->diagnostics)
           || isIn(withoutData(query).diagnostics);
}

// Its first line counts rows, and each of the others has a total's name, a colon and its amounts.
std::string previewWithoutTotals(const std::string& preview)
{
    static const QRegularExpression amounts(R"((\n.*): .*?( → .*| as before)$)", QRegularExpression::MultilineOption);
    QString words = qs(preview).section('\n', 0, 0);
    for (const QRegularExpressionMatch& total : amounts.globalMatch(qs(preview)))
        words += total.captured(1) + (total.captured(2) == " as before" ? " stays the same" : " changes");
    return words.toStdString();
}

}  // namespace

std::string wordsWithoutValues(const QueryReport& query, const Diagnostic& diagnostic)
{
    if (diagnostic.facts)
        return messageWithoutValues(diagnostic, query.query());
    if (quotesOnlyTheQuery(query, diagnostic))
        return diagnostic.message;
    const std::string place = describe(query.query(), diagnostic.range, 60);
    if (diagnostic.code == "outside-window")
        return fmt::format("Records on both sides have equal keys, but none are as close in time as {} asks.", place);
    return fmt::format("The run stops{} ({}). The message is left out, since it may quote the data.",
                       place.empty() ? "" : " at " + place, diagnostic.code);
}

std::vector<Fix> fixesWithoutValues(const QueryReport& query, const Diagnostic& diagnostic)
{
    if (!diagnostic.facts && !quotesOnlyTheQuery(query, diagnostic))
        return {};
    std::vector<Fix> fixes = diagnostic.fixes;
    for (Fix& fix : fixes)
        fix.preview = previewWithoutTotals(fix.preview);
    return fixes;
}

}  // namespace joinlens
