#include "model/backends/pushdown/key_questions.h"

#include "model/backends/pushdown/blame.h"
#include "model/backends/pushdown/miss_causes.h"
#include "model/backends/pushdown/things.h"
#include "model/base/hidden_characters.h"
#include "model/query/walk.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens::pushdown {

namespace {

bool hasMisses(const JoinInput& input, MissCause cause)
{
    const std::vector<MissGroup>& misses = input.inquiry.evidence.joins.at(input.join).side(input.side).misses.misses;
    return std::ranges::find(misses, cause, &MissGroup::cause) != misses.end();
}

std::map<std::int64_t, Count> rowsByBlame(const JoinInput& input)
{
    if (isToBlameForAll(input) || input.counts().unmatched == 0)
        return {{static_cast<int>(input.join), input.counts().unmatched}};
    const Rows rows = blamedRows(input, {.mayBeWeighted = true});
    const std::string sql =
        rows.select({input.named("blame"), rows.count()}, clauseOf("GROUP BY", {input.named("blame")}));
    std::map<std::int64_t, Count> counts;
    for (const Row& row :
         input.inquiry.ask({input.inquiry.purpose("Looking for the keys missed by", input.join), sql}, input.join)
             ->rows)
        counts[row[0].view().integer] = countOf(row[1]);
    return counts;
}

// NULL that an earlier outer join put there is expected to match nothing, and does not count.
Rows withStoredNulls(const JoinInput& input, const Wanted& wanted)
{
    const Rows rows = input.rows(wanted);
    return rows.where(input.missesForNull() + " AND NOT " + input.hasPaddedKey(rows));
}

}  // namespace

Losses lossesOf(const JoinInput& input)
{
    constexpr std::size_t mostKeys = 3;
    const Inquiry& inquiry = input.inquiry;
    const Things things(input);
    const Rows lost = lostRows(input, {.carried = {things.carried()}});
    Losses losses{.rows = things.examples(lost)};
    if (losses.rows.rows == 0)
        return losses;
    losses.filtered = rowsByBlame(input)[filteredBlame];
    if (hasMisses(input, MissCause::Null))
        losses.nullKeys = things.examples(lost.where(hasCause(input, MissCause::Null))).rows;
    if (losses.nullKeys == losses.rows.rows)
        return losses;

    std::vector<std::string> items = namesOf(input.keys());
    const std::string clauses =
        clauseOf("GROUP BY", items) + clauseOf("ORDER BY", items) + inquiry.spelling.limit(mostKeys);
    items.emplace_back("COUNT(*) OVER ()");
    const std::string sql = lost.where("NOT " + hasCause(input, MissCause::Null)).select(items, clauses);
    for (const Row& row :
         inquiry.ask({inquiry.purpose("Fetching the keys lost by", input.join), sql}, input.join)->rows) {
        losses.keys = countOf(row.back());
        losses.firstKeys.emplace_back(row.begin(), row.end() - 1);
    }
    return losses;
}

bool mayShareKeys(const Inquiry& inquiry, JoinId join)
{
    const BoundQuery& query = inquiry.query;
    // A key that filters have taken from both inputs is not looked for.
    if (inquiry.evidence.joins.at(join).counts.matchedPairs > 0
        || (mayLeaveRowsOut(query, query[join].left) && mayLeaveRowsOut(query, query[join].right)))
        return true;
    const auto wentElsewhere = [join](const auto& blamed) { return blamed.first != static_cast<int>(join); };
    return std::ranges::any_of(std::array{Side::Left, Side::Right}, [&](Side side) {
        const JoinInput input(inquiry, join, side);
        return hasMisses(input, MissCause::OtherCondition) || std::ranges::any_of(rowsByBlame(input), wentElsewhere);
    });
}

KeySurvey surveyOf(const Inquiry& inquiry, JoinId join, std::size_t key)
{
    const Spelling& spelling = inquiry.spelling;
    KeySurvey survey;
    std::vector<std::string> branches;
    for (const Side side : {Side::Left, Side::Right}) {
        const JoinInput input(inquiry, join, side);
        const Item item = input.keys().at(key);
        survey.hasNumbers = survey.hasNumbers || isNumeric(item.type);
        if (isString(item.type))
            branches.push_back(input.rows({.mayBeWeighted = true}).select({spelling.text(item.sql) + " AS k"}));
    }
    if (branches.empty())
        return survey;
    // Longer numbers would not be exact as floats.
    const std::string isNumber =
        spelling.length("k") + " <= 15 AND " + spelling.matches("k", "^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+) *$");
    const std::string hidden = spelling.replaced("k", "[^" + invisiblePattern().substr(1), "");
    const std::string sql =
        fmt::format("SELECT {0} AS hidden, MAX({1}), MIN({2})\nFROM ({3}) both_sides WHERE k IS NOT NULL GROUP BY 1{4}",
                    hidden, spelling.length("k"), flagOf(isNumber), joined(branches, "\nUNION "), spelling.limit(100));
    for (const Row& row : inquiry.ask({inquiry.purpose("Surveying the keys of", join), sql}, join)->rows) {
        for (const char32_t c : invisibleCharacters(row[0].view().bytes))
            appendOnce(survey.invisible, c);
        survey.longestText = std::max<std::size_t>(survey.longestText, countOf(row[1]));
        survey.everyTextIsANumber = survey.everyTextIsANumber && countOf(row[2]) == 1;
    }
    return survey;
}

std::optional<KeyPair> looseMatchOf(const Inquiry& inquiry, JoinId join, std::size_t key, Looseness looseness)
{
    const JoinInput left(inquiry, join, Side::Left);
    const Item own = left.keys().at(key);
    const Item other = left.other().keys().at(key);
    std::string differ = inquiry.spelling.text(own.sql) + " <> " + inquiry.spelling.text(other.sql);
    if (looseness == Looseness::DigitsOfFraction && isNumeric(own.type))
        differ += fmt::format(" AND {0} <> FLOOR({0})", own.sql);
    const std::string sql = left.groups()
                                .join("JOIN", left.other().groups(), left.condition())
                                .where(differ)
                                .select({own.sql, other.sql}, inquiry.spelling.limit(1));
    const std::shared_ptr<const Answer> answer =
        inquiry.ask({inquiry.purpose("Looking for keys written differently in", join), sql}, join);
    return answer->rows.empty() ? std::nullopt : std::optional(KeyPair{answer->rows[0][0], answer->rows[0][1]});
}

NullMatches nullMatchesOf(const Inquiry& inquiry, JoinId join)
{
    const JoinInput left(inquiry, join, Side::Left);
    const JoinInput right = left.other();
    if (!hasMisses(left, MissCause::Null) || !hasMisses(right, MissCause::Null))
        return {};
    std::vector<ExprId> rest = inquiry.query[join].terms;
    std::vector<std::string> tests;
    const Rows partners = withStoredNulls(right, {.mayBeWeighted = true})
                              .grouped(right.conditionColumns(), {{"alike", "1"}}, inquiry.spelling);
    for (const JoinKey& key : left.terms.keys) {
        std::erase(rest, key.term);
        tests.push_back(
            fmt::format("({0} = {1} OR {0} IS NULL AND {1} IS NULL)", inquiry.sql(key.left), inquiry.sql(key.right)));
    }
    tests.push_back(inquiry.text.condition(rest));
    const Things things(left);
    const Rows rows = withStoredNulls(left, {.carried = {things.carried()}})
                          .tested(Partner::Some, partners, joined(tests, " AND "), inquiry.spelling);
    NullMatches matches{.rows = things.examples(rows)};
    if (matches.rows.rows == 0)
        return {};

    const Items keys = left.keys();
    std::vector<std::string> items = namesOf(keys);
    for (const Item& key : keys)
        items.push_back(fmt::format("MAX({}) OVER ()", flagOf(key.name + " IS NULL")));
    Fields fields(inquiry.askRow(
        {inquiry.purpose("Fetching the NULL keys of", join), rows.only(keys).select(items, inquiry.spelling.limit(1))},
        join));
    matches.firstKey = fields.take(keys.size());
    while (matches.isEverNull.size() < keys.size())
        matches.isEverNull.push_back(fields.count() == 1);
    return matches;
}

RowExamples openRangeMatchesOf(const Inquiry& inquiry, JoinId join, const RangeTest& range, bool upper)
{
    const JoinInput points(inquiry, join, range.pointSide);
    if (!hasMisses(points, MissCause::OtherCondition))
        return {};
    const RangeTest::End& open = upper ? range.upper : range.lower;
    const RangeTest::End& other = upper ? range.lower : range.upper;
    Rows ranges = points.other().rows({.mayBeWeighted = true}).where(inquiry.sql(open.bound) + " IS NULL");
    for (const RelationId relation : relationsIn(inquiry.query, open.bound))
        ranges = ranges.where(markOf(relation) + " IS NOT NULL");
    std::vector<ExprId> rest = inquiry.query[join].terms;
    std::erase(rest, open.term);
    ranges = ranges.grouped(points.other().conditionColumns(), {{"alike", "1"}}, inquiry.spelling);
    std::string condition = inquiry.text.condition(rest);
    if (other.term == open.term)
        condition += " AND " + inquiry.sql(other.point) + (upper ? " >= " : " <= ") + inquiry.sql(other.bound);
    const Things things(points);
    return things.examples(points.unmatched(points.rows({.carried = {things.carried()}}))
                               .tested(Partner::Some, ranges, condition, inquiry.spelling));
}

std::optional<Row> repeatedKeyOf(const Inquiry& inquiry, RelationId relation, const std::vector<int>& columns)
{
    Wanted wanted;
    std::vector<std::string> names;
    for (const int column : columns) {
        wanted.columns.insert({relation, column});
        names.push_back(inquiry.text.nameOf({relation, column}));
    }
    const Rows rows = rowsAt(inquiry, relation, wanted).where(joined(names, " IS NOT NULL AND ") + " IS NOT NULL");
    const std::string sql = rows.select(names, clauseOf("GROUP BY", names) + " HAVING COUNT(*) > 1"
                                                   + clauseOf("ORDER BY", names) + inquiry.spelling.limit(1));
    const std::shared_ptr<const Answer> answer =
        inquiry.ask({inquiry.purpose("Looking for a repeated key in", relation), sql}, relation);
    return answer->rows.empty() ? std::nullopt : std::optional(answer->rows[0]);
}

}  // namespace joinlens::pushdown
