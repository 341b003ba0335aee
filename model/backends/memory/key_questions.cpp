#include "model/backends/memory/key_questions.h"

#include "model/backends/memory/chosen_rows.h"
#include "model/base/hidden_characters.h"
#include "model/base/text.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace joinlens {

namespace {

bool isLoose(ValueView left, ValueView right, Looseness looseness)
{
    if (looseness == Looseness::TextAsNumber)
        return plainText(left) != plainText(right);
    return left.bytes != right.bytes && left.number() != std::floor(left.number());
}

RowNumbers wouldMatch(Evaluator& evaluator, const Join& join, const JoinRun& run, const RowNumbers& left,
                      const RowNumbers& right)
{
    const SharedRowSet leftRows = RowSet::picked(run.left.rows, share(left));
    const SharedRowSet rightRows = RowSet::picked(run.right.rows, share(right));
    Columns leftKeys;
    Columns rightKeys;
    std::vector<ExprId> rest = join.terms;
    for (const JoinKey& key : run.keys) {
        leftKeys.push_back(evaluator.values(leftRows, key.left, key.coercion));
        rightKeys.push_back(evaluator.values(rightRows, key.right, key.coercion));
        std::erase(rest, key.term);
    }
    const KeyGroups groups(rightKeys, right.size(), evaluator.progress());

    // All NULL keys fall into one group, so only some partners of each row are tried.
    const std::size_t mostPartners = rest.empty() ? 1 : std::max<std::size_t>(200'000 / left.size(), 1);
    RowNumbers triedLeft;
    RowNumbers triedRight;
    for (std::size_t row = 0; row < left.size(); ++row) {
        const std::span<const RowNumber> partners = groups.members(groups.find(leftKeys, row));
        for (const RowNumber partner : partners.first(std::min(partners.size(), mostPartners))) {
            triedLeft.push_back(left[row]);
            triedRight.push_back(right[partner]);
        }
    }
    const std::vector<char> passed =
        evaluator.passes(RowSet::pairs({run.left.rows, share(triedLeft)}, {run.right.rows, share(triedRight)}), rest);
    RowNumbers matching;
    for (std::size_t i = 0; i < triedLeft.size(); ++i) {
        if (passed[i] != 0 && (matching.empty() || matching.back() != triedLeft[i]))
            matching.push_back(triedLeft[i]);
    }
    return matching;
}

}  // namespace

KeySurvey surveyOf(const JoinRun& join, std::size_t key, const Progress& progress)
{
    constexpr std::size_t mostExactDigits = 15;
    KeySurvey found;
    for (const JoinSide* side : {&join.left, &join.right}) {
        for (std::size_t row = 0; row < side->rows->size(); ++row) {
            progress.tick(row);
            const ValueView value = side->keys[key][row];
            found.hasNumbers = found.hasNumbers || value.isNumber();
            if (!value.isText())
                continue;
            for (const char32_t c : invisibleCharacters(value.bytes))
                appendOnce(found.invisible, c);
            found.longestText = std::max(found.longestText, characterCount(value.bytes));
            found.everyTextIsANumber =
                found.everyTextIsANumber && value.bytes.size() <= mostExactDigits && parseNumber(value.bytes);
        }
    }
    return found;
}

std::optional<KeyPair> looseMatchOf(const JoinRun& join, std::size_t key, Looseness looseness, const Progress& progress)
{
    // Spelling a number out is slow, and such a pair only illustrates its finding.
    const std::size_t mostLookedAt = looseness == Looseness::TextAsNumber ? 100'000 : SIZE_MAX;
    for (std::size_t row = 0; row < std::min(join.output->size(), mostLookedAt); ++row) {
        progress.tick(row);
        if (!join.isPair(row))
            continue;
        const ValueView left = join.left.keys[key][join.rowsFrom(Side::Left)[row]];
        const ValueView right = join.right.keys[key][join.rowsFrom(Side::Right)[row]];
        if (isLoose(left, right, looseness))
            return KeyPair{Value(left), Value(right)};
    }
    return std::nullopt;
}

NullMatches nullMatchesOf(const Evidence& evidence, JoinId join, const Progress& progress)
{
    // NULL that an earlier outer join put there is expected to match nothing, and does not count.
    const MissedRows* left = evidence.misses.at(join).left.find(MissCause::Null);
    const MissedRows* right = evidence.misses.at(join).right.find(MissCause::Null);
    if (!left || !right)
        return {};
    const JoinRun& run = evidence.join(join);
    const RowNumbers rows =
        wouldMatch(FollowUp(evidence, progress).evaluator(), (*evidence.query)[join], run, left->rows, right->rows);
    if (rows.empty())
        return {};

    NullMatches matches{.rows = examplesOf(*evidence.query, run.left.rows.get(), rows),
                        .firstKey = rowAt(run.left.keys, rows[0])};
    for (const ColumnView& key : run.left.keys)
        matches.isEverNull.push_back(std::ranges::any_of(rows, [&key](RowNumber row) { return key[row].isNull(); }));
    return matches;
}

std::optional<Row> repeatedKeyOf(const Columns& key, std::size_t rows, const Progress& progress)
{
    const KeyGroups groups(key, rows, progress);
    for (RowNumber group = 0; group < static_cast<RowNumber>(groups.size()); ++group) {
        if (groups.members(group).size() == 1)
            continue;
        Row values = rowAt(key, groups.firstRows()[group]);
        if (std::ranges::none_of(values, &Value::isNull))
            return values;
    }
    return std::nullopt;
}

}  // namespace joinlens
