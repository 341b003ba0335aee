#include "model/base/text.h"
#include "model/findings/edits.h"
#include "model/findings/findings.h"
#include "model/query/describe.h"
#include "model/query/walk.h"

#include <fmt/core.h>

#include <set>

namespace joinlens {

namespace {

// Which operand is the text, if text that is no literal meets a number. Inferred types are only guesses.
std::optional<std::size_t> textOperand(const FindingInput& input, const Expr& comparison)
{
    const BoundQuery& query = input.query;
    for (const ExprId operand : comparison.operands) {
        const auto stored = storedColumn(query, operand);
        if (stored && input.catalog[stored->first].origin == TableOrigin::Inferred)
            return std::nullopt;
    }
    for (const std::size_t i : {0, 1}) {
        const Expr& text = query[comparison.operands[i]];
        if (isString(text.type) && text.relationMask != 0 && isNumeric(query[comparison.operands[1 - i]].type))
            return i;
    }
    return std::nullopt;
}

// A pair that matches only because the text is read as a number.
std::string looseMatch(const JoinRun& run, std::size_t key)
{
    constexpr std::size_t mostLookedAt = 100'000;
    for (std::size_t row = 0; row < std::min(run.output->size(), mostLookedAt); ++row) {
        const RowNumber left = run.rowsFrom(Side::Left)[row];
        const RowNumber right = run.rowsFrom(Side::Right)[row];
        if (left != noRow && right != noRow
            && plainText(run.left.keys[key][left]) != plainText(run.right.keys[key][right]))
            return fmt::format(" Here {} matches {}.", sqlLiteral(run.left.keys[key][left]),
                               sqlLiteral(run.right.keys[key][right]));
    }
    return {};
}

}  // namespace

void findTypeMismatches(const FindingInput& input, Diagnostics& found)
{
    const BoundQuery& query = input.query;
    if (!query.dialect->semantics.forgiving)
        return;
    std::set<ExprId> keys;
    for (const JoinId id : query.joins.ids()) {
        const std::vector<JoinKey> joinKeys = classifyTerms(query, id).keys;
        for (std::size_t i = 0; i < joinKeys.size(); ++i) {
            const Expr& term = query[joinKeys[i].term];
            const std::optional<std::size_t> text = textOperand(input, term);
            if (!text)
                continue;
            keys.insert(joinKeys[i].term);
            const ExprId number = term.operands[1 - *text];
            Diagnostic finding{"key-type-mismatch", Severity::Warning,
                               fmt::format("{} is text and {} is a number. The text is compared as a number, which is "
                                           "SQLite's rule; your engine may refuse the query or compare otherwise.{}",
                                           describe(query, term.operands[*text]), describe(query, number),
                                           input.ran(id) ? looseMatch(*input.ran(id), i) : ""),
                               term.range};
            if (!term.implied)
                finding.fixes.push_back({"Compare as text", edits::wrap(query, number, "CAST(", " AS VARCHAR)"),
                                         "Can change the result: '042' no longer matches 42."});
            found.push_back(std::move(finding));
        }
    }
    constexpr std::size_t mostNotices = 5;
    for (std::size_t i = 0, notices = 0; i < query.expressions.size() && notices < mostNotices; ++i) {
        const Expr& expr = query[static_cast<ExprId>(i)];
        const auto* operation = expr.as<Operation>();
        const auto text = operation
                                  && (operation->coercion == Coercion::Number || operation->coercion == Coercion::Float)
                                  && !keys.contains(static_cast<ExprId>(i))
                              ? textOperand(input, expr)
                              : std::nullopt;
        if (!text)
            continue;
        ++notices;
        found.push_back({"text-compared-as-number", Severity::Info,
                         fmt::format("{} is text, and is compared as a number here. Your engine may differ.",
                                     describe(query, expr.operands[*text])),
                         expr.range});
    }
}

}  // namespace joinlens
