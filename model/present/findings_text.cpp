#include "model/present/findings_text.h"

#include "model/query/walk.h"
#include "model/types/value_words.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

std::string escaped(std::string_view text)
{
    std::string safe;
    for (const char c : text) {
        if (std::string_view("\\`*_[]<>|~&#").find(c) != std::string_view::npos)
            safe += '\\';
        safe += c == '\n' || c == '\r' ? ' ' : c;
    }
    return safe;
}

}  // namespace

std::string mainTotalText(const QueryReport& query)
{
    const std::vector<Total> totals = query.generatedRows ? std::vector<Total>() : query.allTotals();
    return totals.empty() ? "" : describe(query.query(), totals[0].aggregate, 40) + " is " + amountText(totals[0].end);
}

std::string markdownOf(const QueryReport& query, const std::vector<FindingGroup>& groups)
{
    const LineIndex lines(*query.script->text);
    const std::string total = mainTotalText(query);
    std::string text = total.empty() ? "" : escaped(total) + ".\n\n";
    for (const FindingGroup& group : groups) {
        text += fmt::format("{}. **{}** (line {})", group.number, escaped(group.headline),
                            lines.placeOf(group.members[0]->range.begin).line);
        if (group.effect)
            text += fmt::format(": {} on {}", effectText(*group.effect),
                                escaped(describe(query.query(), group.effect->total, 40)));
        text += "\n";
        for (const Diagnostic* member : group.members) {
            text += fmt::format("    - {} `{}`\n", escaped(member->message), member->code);
            for (const Fix& fix : member->fixes)
                text += fmt::format("        - Fix: {}. {}\n", escaped(fix.title), escaped(fix.effect));
        }
    }
    return text;
}

std::string checkedText(const QueryReport& query)
{
    const std::size_t all = query.query().joins.size();
    if (all == 0)
        return "No warning. The query has no join to check.";
    const std::string text = fmt::format("No warning. The text of {} was checked for missing conditions, wrong keys, "
                                         "and outer joins that act as inner ones.",
                                         counted(all, "join"));
    const std::size_t ran = query.summary && !query.generatedRows ? query.summary->joins.size() : 0;
    if (ran == 0)
        return text + " Whether rows are lost or repeated was not checked, since that needs a run on your own data.";
    return fmt::format(
        "{} On your data, {} checked for lost rows, keys that nearly match, repeated keys and inflated totals. "
        "Whether it is the query that you meant, no check can tell.",
        text,
        ran == all ? (all == 1 ? "it was" : "all were") : fmt::format("{} of them {}", ran, ran == 1 ? "was" : "were"));
}

std::vector<Figure> rowChanges(const QueryReport& report)
{
    using Part = RowChoice::Part;
    const BoundQuery& query = report.query();
    std::vector<Figure> changes;
    for (const JoinId id : joinsInTextOrder(query)) {
        const JoinSummary* ran = report.generatedRows ? nullptr : report.ran(id);
        if (!ran)
            continue;
        const std::string name = stepName(query, id);
        for (const Side side : {Side::Left, Side::Right}) {
            if (const Count unmatched = ran->counts.side(side).unmatched;
                unmatched > 0 && !preserves(query[id].kind, side))
                changes.push_back({fmt::format("{} leaves out {} of {}", name, counted(unmatched, "row"),
                                               describe(query, query[id].input(side))),
                                   RowChoice{id, Part::Unmatched, side}});
        }
        if (ran->counts.left.mostPartners > 1)
            changes.push_back(
                {fmt::format("{} repeats rows of {} up to {} times", name, describe(query, query[id].left),
                             withThousands(ran->counts.left.mostPartners)),
                 RowChoice{id, Part::Repeated}});
    }
    return changes;
}

}  // namespace joinlens
