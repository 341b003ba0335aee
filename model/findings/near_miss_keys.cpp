#include "model/base/text.h"
#include "model/findings/edits.h"
#include "model/findings/findings.h"
#include "model/query/describe.h"

#include <QChar>

#include <fmt/core.h>

namespace joinlens {

namespace {

/// What the values of one key are like, on both sides.
struct KeySurvey {
    std::vector<char32_t> invisible;
    std::size_t longest = 0;
    bool allNumbers = true;
    bool allText = true;
};

KeySurvey survey(const JoinRun& run, std::size_t key)
{
    KeySurvey found;
    for (const JoinSide* side : {&run.left, &run.right}) {
        for (std::size_t row = 0; row < side->rows->size(); ++row) {
            const ValueView value = side->keys[key][row];
            found.allText = found.allText && !value.isNumber();
            if (!value.isText())
                continue;
            for (const char32_t c : invisibleCharacters(value.bytes))
                appendOnce(found.invisible, c);
            found.longest = std::max(found.longest, characterCount(value.bytes));
            found.allNumbers = found.allNumbers && value.bytes.size() <= 15 && parseNumber(value.bytes);
        }
    }
    return found;
}

// Both sides get the same cleaning, so no pair that matches now stops matching.
std::optional<Fix> cleanKeys(const BoundQuery& query, const JoinRun& run, const std::vector<MissCause>& differences)
{
    const auto differ = [&differences](MissCause cause) { return contains(differences, cause); };
    Fix fix{"", {}, "Changes the result: keys that differ only in this way match."};
    std::vector<std::string> actions;
    for (std::size_t i = 0; i < run.keys.size(); ++i) {
        const KeySurvey keys = survey(run, i);
        std::string before;
        std::string after;
        const auto apply = [&](const std::string& function, const std::string& arguments, const std::string& action) {
            before.insert(0, function + "(");
            after += arguments + ")";
            appendOnce(actions, action);
        };
        if (query[run.keys[i].term].implied || keys.longest == 0)
            continue;
        if ((differ(MissCause::DecimalPoint) || differ(MissCause::Type)) && keys.allNumbers) {
            apply("CAST", " AS DECIMAL", "compare as numbers");
        } else if (keys.allText) {
            for (const char32_t c : differ(MissCause::Invisible) ? keys.invisible : std::vector<char32_t>())
                apply("REPLACE", fmt::format(", CHR({}), '{}'", static_cast<unsigned>(c), QChar::isSpace(c) ? " " : ""),
                      "remove hidden characters");
            if (differ(MissCause::Spaces) || differ(MissCause::Invisible))
                apply("TRIM", "", "trim");
            if (differ(MissCause::Case))
                apply("LOWER", "", "ignore case");
            if (differ(MissCause::LeadingZeros))
                apply("LPAD", fmt::format(", {}, '0'", keys.longest), fmt::format("pad to {} digits", keys.longest));
        }
        for (const ExprId operand : before.empty() ? std::vector<ExprId>() : query[run.keys[i].term].operands)
            append(fix.edits, edits::wrap(query, operand, before, after));
    }
    if (fix.edits.empty())
        return std::nullopt;
    fix.title = listed(actions);
    fix.title[0] = asciiUpper(fix.title[0]);
    return fix;
}

}  // namespace

void findNearMisses(const FindingInput& input, Diagnostics& found)
{
    const BoundQuery& query = input.query;
    for (const auto& [id, both] : input.evidence->misses) {
        const Side side = both.left.nearMisses() > 0 ? Side::Left : Side::Right;
        const SideMisses& misses = both.side(side);
        if (misses.nearMisses() == 0)
            continue;
        const JoinRun& run = *input.ran(id);
        std::vector<std::string> causes;
        for (const MissGroup& group : misses.groups) {
            std::string cause = fmt::format("{}: {}", causeName(group.cause), withThousands(std::ssize(group.rows)));
            if (const std::string example = exampleOf(run, side, group); !example.empty())
                cause += " (" + example + ")";
            causes.insert(isNearMiss(group.cause) ? causes.begin() : causes.end(), cause);
        }
        Diagnostic finding{
            "near-miss-keys", Severity::Warning,
            fmt::format("{} of {} in {} find no partner, and {} of them nearly do. By cause, {}.",
                        withThousands(static_cast<std::int64_t>(run.side(side).unmatched)),
                        counted(run.side(side).rows->size(), "row"), describe(query, query[id].input(side)),
                        withThousands(static_cast<std::int64_t>(misses.nearMisses())), joined(causes, "; ")),
            query[run.keys[0].term].range};
        std::vector<MissCause> differences = both.left.differences;
        append(differences, both.right.differences);
        if (std::optional<Fix> fix = cleanKeys(query, run, differences))
            finding.fixes.push_back(std::move(*fix));
        found.push_back(std::move(finding));
    }
}

}  // namespace joinlens
