#include "model/backends/pushdown/join_counts.h"

#include "model/backends/pushdown/amounts.h"
#include "model/backends/pushdown/join_input.h"

#include <fmt/core.h>

#include "model/backends/pushdown/with_queries.h"
#include <algorithm>

namespace joinlens::pushdown {

namespace {

struct CountedInput {
    JoinInput input;
    std::string letter;  // It starts the names of the shape's columns for this side.
    std::vector<std::size_t> totals = {};
    std::vector<std::string> amounts = {};
    std::vector<std::size_t> rowTotals = {};  // Those that only count the rows, and so need no amount.
    Rows rows = {};

    std::string amountName(std::size_t i) const { return fmt::format("{}v{}", letter, i); }
};

using CountedInputs = std::array<CountedInput, 2>;

// A shape is a SELECT of groups of rows. `ln` and `rn` are the rows of each input in one, `lp` and `rp` the partners
// of one such row, and `lv0` and so on the sums of their amounts.

std::string rowsInGroup(const CountedInput& side)
{
    if (side.rows.weight.empty())
        return "COUNT(" + side.letter + "n)";
    return side.input.inquiry.spelling.count("COALESCE(SUM(" + side.letter + "n), 0)");
}

// Both inputs one above the other, and grouped by their keys.
std::string stackedShape(const CountedInputs& sides)
{
    const Inquiry& inquiry = sides[0].input.inquiry;
    const JoinTerms& terms = sides[0].input.terms;
    const bool filters = !terms.leftOnly.empty() || !terms.rightOnly.empty() || !terms.constant.empty();
    std::vector<std::string> branches;
    for (const CountedInput& own : sides) {
        std::vector<std::string> items;
        for (const Item& key : own.input.keys())
            items.push_back(fmt::format("{} AS k{}", key.sql, items.size()));
        std::vector<ExprId> tests = terms.only(own.input.side);
        append(tests, terms.constant);
        if (filters)
            items.push_back(flagOf(inquiry.text.condition(tests)) + " AS passes");
        for (const CountedInput& side : sides) {
            items.push_back(fmt::format("{} AS {}n", &side == &own ? own.rows.weighted("1") : "NULL", side.letter));
            for (std::size_t i = 0; i < side.amounts.size(); ++i)
                items.push_back((&side == &own ? own.rows.weighted(own.amounts[i]) : "NULL") + " AS "
                                + side.amountName(i));
        }
        branches.push_back(own.rows.select(items));
    }

    std::vector<std::string> groups;
    std::vector<std::string> nulls;
    std::vector<std::string> pairs;
    for (const JoinKey& key : terms.keys) {
        groups.push_back(fmt::format("k{}", groups.size()));
        nulls.push_back(groups.back() + " IS NULL");
        if (!key.nullsMatch)
            pairs.push_back(groups.back() + " IS NOT NULL");
    }
    if (filters) {
        groups.emplace_back("passes");
        pairs.emplace_back("passes = 1");
    }
    std::vector<std::string> items{(nulls.empty() ? "0" : flagOf(joined(nulls, " OR "))) + " AS null_key"};
    for (const CountedInput& side : sides) {
        const std::string partners = rowsInGroup(sides[&side == sides.data() ? 1 : 0]);
        items.push_back(fmt::format("{} AS {}n", rowsInGroup(side), side.letter));
        items.push_back(fmt::format(
            "{} AS {}p",
            pairs.empty() ? partners : fmt::format("CASE WHEN {} THEN {} ELSE 0 END", joined(pairs, " AND "), partners),
            side.letter));
        for (std::size_t i = 0; i < side.amounts.size(); ++i)
            items.push_back(fmt::format("SUM({0}) AS {0}", side.amountName(i)));
    }
    return fmt::format("SELECT {}\nFROM ({}) stacked{}", joined(items, ", "), joined(branches, "\nUNION ALL "),
                       clauseOf("GROUP BY", groups));
}

// Each input grouped by all that the condition reads, and outer-joined to the other.
std::string generalShape(const CountedInputs& sides)
{
    const Spelling& spelling = sides[0].input.inquiry.spelling;
    std::vector<std::string> branches;
    for (const CountedInput& own : sides) {
        const std::string& other = sides[&own == sides.data() ? 1 : 0].letter;
        Items sums{{own.letter + "n", "1"}};
        for (std::size_t i = 0; i < own.amounts.size(); ++i)
            sums.push_back({own.amountName(i), own.amounts[i], {}});
        const Rows groups = own.rows.grouped(own.input.conditionColumns(), sums, spelling);
        std::vector<std::string> columns = namesOf(groups.columns);
        append(columns, {fmt::format("{} AS {}i", rowNumber(), own.letter),
                         fmt::format("{} AS {}k", flagOf(own.input.hasNullKey()), own.letter)});
        const std::string input = withQuery(own.letter + "_groups", "", groups.select(columns));

        std::vector<std::string> items{own.letter + "k AS null_key"};
        for (const CountedInput& side : sides) {
            const bool isOwn = &side == &own;
            items.push_back(fmt::format("{} AS {}n", isOwn ? own.letter + "n" : "0", side.letter));
            items.push_back(fmt::format("{} AS {}p", isOwn ? spelling.count("COALESCE(SUM(" + other + "n), 0)") : "0",
                                        side.letter));
            for (std::size_t i = 0; i < side.amounts.size(); ++i)
                items.push_back((isOwn ? side.amountName(i) : "NULL") + " AS " + side.amountName(i));
        }
        std::vector<std::string> by = namesOf(sums);
        append(by, {own.letter + "i", own.letter + "k"});
        for (std::string& column : by)
            column.insert(0, own.letter + "_groups.");
        branches.push_back(fmt::format("SELECT {}\nFROM {} LEFT JOIN {}_groups ON {}{}", joined(items, ", "), input,
                                       other, own.input.condition(), clauseOf("GROUP BY", by)));
    }
    return joined(branches, "\nUNION ALL ");
}

// Groups of one size fare alike, so they are added up first. That leaves few for the dearer arithmetic.
std::string tallySql(const CountedInputs& sides, const std::string& shape)
{
    constexpr std::string_view kind = "null_key, ln, lp, rn, rp";
    std::vector<std::string> sums{"COUNT(*) AS alike"};
    std::vector<std::string> items{"SUM(alike * ln * lp) AS matched_pairs"};
    for (const CountedInput& side : sides) {
        items.push_back(fmt::format(
            "\nSUM(alike * {0}n) AS {0}_rows, SUM(CASE WHEN {0}p = 0 THEN alike * {0}n END) AS {0}_unmatched, "
            "SUM(null_key * alike * {0}n) AS {0}_null_keys, MAX(CASE WHEN {0}n > 0 THEN {0}p END) AS "
            "{0}_most_partners, "
            "SUM(CASE WHEN {0}n > 0 AND null_key = 0 THEN alike END) AS {0}_keys",
            side.letter));
        for (std::size_t i = 0; i < side.amounts.size(); ++i) {
            sums.push_back(fmt::format("SUM({0}) AS {0}", side.amountName(i)));
            items.push_back(fmt::format("\nSUM(CASE WHEN {0}p > 0 THEN {1} END) AS {1}_matched, SUM(CASE WHEN {0}p = 0 "
                                        "THEN {1} END) AS {1}_unmatched, "
                                        "SUM(CASE WHEN {0}p > 1 THEN {1} * ({0}p - 1) END) AS {1}_repeated",
                                        side.letter, side.amountName(i)));
        }
    }
    return fmt::format("SELECT {0}\nFROM (SELECT {1}, {2}\nFROM ({3}) shape GROUP BY {1}) kinds", joined(items, ", "),
                       kind, joined(sums, ", "), shape);
}

// The amounts of the rows that have a partner and of those that have none, and what further partners repeat of them.
Row sharesOfCount(const JoinCounts& counts, Side side)
{
    const Count matched = counts.side(side).rows - counts.side(side).unmatched;
    const auto valueOf = [](Count count) { return Value::ofInteger(static_cast<std::int64_t>(count)); };
    return {valueOf(matched), valueOf(counts.side(side).unmatched), valueOf(counts.matchedPairs - matched)};
}

AmountFlow flowThrough(const Join& join, Side side, const Row& shares)
{
    const Value matched = amountOf(shares.at(0));
    const Value unmatched = amountOf(shares.at(1));
    const Value repeated = amountOf(shares.at(2));
    const Value none = amountOf({});
    if (join.matching == Matching::Anti)
        return {.arriving = sumOf(matched, unmatched), .dropped = matched, .repeated = none, .leaving = unmatched};
    AmountFlow flow{.arriving = sumOf(matched, unmatched),
                    .dropped = preserves(join.kind, side) ? none : unmatched,
                    .repeated = join.matching == Matching::Semi ? none : repeated};
    flow.leaving = sumOf(preserves(join.kind, side) ? flow.arriving : matched, flow.repeated);
    return flow;
}

Count outputRowsOf(const Join& join, const JoinCounts& counts)
{
    if (join.form == JoinForm::Membership)
        return counts.left.rows;
    if (onlyFilters(join.matching))
        return join.matching == Matching::Anti ? counts.left.unmatched : counts.left.rows - counts.left.unmatched;
    return counts.matchedPairs + (preserves(join.kind, Side::Left) ? counts.left.unmatched : 0)
           + (preserves(join.kind, Side::Right) ? counts.right.unmatched : 0);
}

}  // namespace

JoinTally countJoin(const Inquiry& inquiry, JoinId id, Totals totals, const std::string& purpose)
{
    const BoundQuery& query = inquiry.query;
    const Join& join = query[id];
    CountedInputs sides{{{{inquiry, id, Side::Left}, "l"}, {{inquiry, id, Side::Right}, "r"}}};
    for (CountedInput& side : sides) {
        Wanted wanted{.mayBeWeighted = true};
        for (const std::size_t total : totals == Totals::Followed
                                           ? totalsThrough(inquiry.evidence, {side.input.step(), id})
                                           : std::vector<std::size_t>()) {
            const std::string amount = amountsOf(inquiry, {total}, join.owner, wanted).front();
            (amount == "1" ? side.rowTotals : side.totals).push_back(total);
            if (amount != "1")
                side.amounts.push_back(amount);
        }
        side.rows = side.input.rows(wanted);
    }
    const JoinTerms& terms = sides[0].input.terms;
    const bool stacks = sides[0].input.goesByKeys();
    Fields fields(
        inquiry.askRow({purpose, tallySql(sides, stacks ? stackedShape(sides) : generalShape(sides)), true}, id));

    JoinTally tally;
    JoinCounts& counts = tally.join.counts;
    counts.matchedPairs = fields.count();
    for (const CountedInput& side : sides) {
        SideCounts& own = side.input.side == Side::Left ? counts.left : counts.right;
        own = {.rows = fields.count(),
               .unmatched = fields.count(),
               .nullKeys = fields.count(),
               .mostPartners = fields.count()};
        // A semi or anti join repeats no row.
        if (onlyFilters(join.matching))
            own.mostPartners = std::min<Count>(own.mostPartners, 1);
        if (const Count groups = fields.count(); stacks && terms.keys.size() == join.terms.size())
            tally.join.side(side.input.side).keys = groups;
        for (const std::size_t total : side.totals)
            tally.flows[total] = flowThrough(join, side.input.side, fields.take(3));
        for (const std::size_t total : side.rowTotals)
            tally.flows[total] = flowThrough(join, side.input.side, sharesOfCount(counts, side.input.side));
    }
    counts.outputRows = outputRowsOf(join, counts);
    return tally;
}

}  // namespace joinlens::pushdown
