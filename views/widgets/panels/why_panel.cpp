#include "views/widgets/panels/why_panel.h"

#include "model/base/text.h"
#include "model/findings/explanation.h"
#include "model/ksqldb/plan_words.h"
#include "model/query/describe.h"
#include "model/query/join_keys.h"
#include "model/query/walk.h"
#include "model/session/diagnostic_kinds.h"
#include "model/session/engine_parts.h"

#include <QBoxLayout>
#include <QPushButton>

namespace joinlens {

using theme::TextStyle;

void WhyPanel::setQuery(SharedQuery query, std::optional<JoinId> selected)
{
    m_query = std::move(query);
    rebuild([&] {
        if (!m_query || m_query->query().joins.empty()) {
            addHint(QString(m_query ? "The query at the cursor has no join. Go to one that has, or type one"
                                    : "Type a query with a join")
                    + ", and this panel explains what the join really does.");
            return;
        }
        const std::vector<int> numbers = findingNumbers(*m_query);
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            if (m_query->diagnostics[i].severity == Severity::Error)
                addRejection(m_query->diagnostics[i], numbers[i]);
        }
        addOtherWarnings();
        std::vector<JoinId> reduced = joinsInTextOrder(m_query->query());
        std::erase_if(reduced, [this](JoinId id) { return m_query->verdicts[id].reductions.empty(); });
        std::stable_partition(reduced.begin(), reduced.end(), [selected](JoinId id) { return id == selected; });
        const bool selectedComesFirst = selected && !contains(reduced, *selected);
        const auto addSelected = [&] {
            addRecordKey(selected.value());
            addOuterJoin(selected.value());
            addMisses(selected.value());
        };
        if (selectedComesFirst)
            addSelected();
        constexpr std::size_t mostShown = 6;
        for (std::size_t i = 0; i < std::min(reduced.size(), mostShown); ++i)
            addReduction(reduced[i], reduced[i] == selected);
        if (reduced.size() > mostShown)
            addHint(qs("Select another of the " + counted(reduced.size(), "such join") + " to see its steps."));
        if (selected && !selectedComesFirst)
            addSelected();
    });
}

// They are explained in the Findings panel, but must not go unseen while this one is in front.
void WhyPanel::addOtherWarnings()
{
    constexpr int mostListed = 5;
    QBoxLayout* card = nullptr;
    for (const FindingGroup& group : findingGroups(*m_query)) {
        if (card && card->count() == mostListed)
            break;
        const Diagnostic& warning = *group.members[0];
        if (warning.severity != Severity::Warning || topicOf(warning) == Topic::JoinType)
            continue;
        card = card ? card : addCard(Tone::Warning, true);
        auto* line =
            new TextLine(qs(group.headline) + "\u00A0\u00A0›", TextStyle::Bold, theme::colorsOf(Tone::Warning).text);
        line->setAction([this] { emit findingsRequested(); });
        auto* row = new QHBoxLayout;
        row->addWidget(markerLabel(QString::number(group.number), Tone::Warning), 0, Qt::AlignTop);
        row->addWidget(line, 1);
        const std::string_view before = textIn(*m_query->script->text, {0, warning.range.begin});
        auto* place = lineFor(QString("line %1").arg(std::ranges::count(before, '\n') + 1), warning.range,
                              TextStyle::Small, theme::muted);
        place->setWordWrap(false);
        row->addWidget(place);
        card->addLayout(row);
    }
}

void WhyPanel::addRejection(const Diagnostic& diagnostic, int number)
{
    QBoxLayout* card = addCard();
    addHeading(card, markerLabel(QString::number(number), Tone::Bad),
               isKsqldbRejection(*m_query, diagnostic) ? "ksqlDB rejects this statement" : "This query cannot be run",
               diagnostic.range);
    card->addWidget(lineFor(qs(diagnostic.message), diagnostic.range));
    addFixes(card, diagnostic.fixes);
}

void WhyPanel::addReduction(JoinId id, bool isSelected)
{
    const BoundQuery& query = m_query->query();
    const Join& join = query[id];
    const Diagnostics& diagnostics = m_query->diagnostics;
    const auto finding = std::ranges::find_if(diagnostics, [&join](const Diagnostic& other) {
        return topicOf(other) == Topic::JoinType && other.range == join.keywords;
    });
    const int number = finding == diagnostics.end() ? 0 : findingNumbers(*m_query)[finding - diagnostics.begin()];
    const std::string subject =
        isSelected ? "This " + joinTitle(join) : "The " + joinTitle(join) + " to " + describe(query, join.right);

    QBoxLayout* card = addCard();
    addHeading(card, number > 0 ? markerLabel(QString::number(number), Tone::Warning) : nullptr,
               qs(subject + " acts as " + joinWithArticle(m_query->verdicts[id].effective)), join.keywords);
    for (const ExplanationLine& line : explainReduction(query, id, m_query->verdicts[id])) {
        TextLine* step = lineFor(qs(line.sql.empty() ? line.text : line.sql + " " + line.text), line.range,
                                 line.sql.empty() ? TextStyle::Body : TextStyle::Mono);
        step->setIndent(line.sql.empty() ? 0 : 12);
        card->addWidget(step);
    }
    if (finding != diagnostics.end())
        addFixes(card, finding->fixes);
}

void WhyPanel::addOuterJoin(JoinId id)
{
    const BoundQuery& query = m_query->query();
    const Join& join = query[id];
    const JoinVerdict& verdict = m_query->verdicts[id];
    if (m_query->statement->hasErrors || (!verdict.reductions.empty() && !isOuter(verdict.effective)))
        return;
    QBoxLayout* card = addCard();
    if (join.matching != Matching::Pairs) {
        addHeading(card, nullptr, qs("This " + joinTitle(join) + ": ") + qs(matchingInBrief(join.matching)),
                   join.keywords);
        card->addWidget(lineFor(qs(explainMatching(query, join)), join.range));
        return;
    }
    if (!isOuter(verdict.effective)) {
        addHeading(card, nullptr, qs("This " + joinTitle(join) + " keeps only pairs"), join.keywords);
        QString reason = "A row that finds no partner on the other side is dropped.";
        if (join.terms.empty())
            reason = isLateral(query, join) ? "The right side is worked out for each left row, which is repeated for "
                                              "each row that it gives. If it gives none, the left row is dropped."
                                            : "It has no condition, so every row is paired with every other.";
        card->addWidget(lineFor(reason, join.range));
        return;
    }
    if (verdict.antiJoinTest) {
        addHeading(card, nullptr, qs("This " + joinTitle(join) + " is an anti join"), join.keywords);
        card->addWidget(lineFor(qs(describe(query, *verdict.antiJoinTest)
                                   + " is TRUE only for padded rows, so just the rows with no partner remain."),
                                query[*verdict.antiJoinTest].range));
    } else {
        addHeading(card, nullptr, qs("This " + joinTitle(join) + " stays an outer join"), join.keywords);
        card->addWidget(new TextLine("Nothing after it is sure to drop its padded rows."));
    }
    connect(addButton(card, "Show a row that needs it"), &QPushButton::clicked, this,
            [this, id] { emit witnessRequested(id); });
}

void WhyPanel::addRecordKey(JoinId id)
{
    const ksqldb::QueryPart* part = ksqldbPart(*m_query);
    const ksqldb::JoinStep* step = part ? part->stepOf(id) : nullptr;
    if (!step)
        return;
    const Join& join = m_query->query()[id];
    QBoxLayout* card = addCard();
    addHeading(card, nullptr, qs("The record " + recordKeyText(*part, *step)), join.range);
    for (const std::string& reason : recordKeyReasons(*part, *step))
        card->addWidget(lineFor(qs(reason), join.range));
    for (const Diagnostic& hint : m_query->diagnostics) {
        if (topicOf(hint) == Topic::RecordKey) {
            card->addWidget(lineFor(qs(hint.message), hint.range));
            addFixes(card, hint.fixes);
        }
    }
}

void WhyPanel::addMisses(JoinId id)
{
    const JoinSummary* ran = m_query->ran(id);
    if (!ran || ran->counts.left.unmatched + ran->counts.right.unmatched == 0)
        return;
    const BoundQuery& query = m_query->query();
    QBoxLayout* card = addCard();
    addHeading(card, nullptr, m_query->generatedRows ? "Why keys miss, in the generated rows" : "Why keys miss",
               query[id].range);
    for (const Side side : {Side::Left, Side::Right}) {
        if (ran->counts.side(side).unmatched > 0)
            card->addWidget(new TextLine(qs(describe(query, query[id].input(side)) + ": "
                                            + counted(ran->counts.side(side).unmatched, "row") + " with no partner"),
                                         TextStyle::Body, theme::muted));
        for (const MissGroup& group : ran->keys(side).misses) {
            std::string text = counted(group.rows, "row") + ": " + std::string(causeName(group.cause));
            if (const std::string example = exampleOf(group); !example.empty())
                text += " (" + example + ")";
            auto* line = new TextLine(qs(text), TextStyle::Body,
                                      isNearMiss(group.cause) ? theme::colorsOf(Tone::Warning).text : theme::accent);
            line->setIndent(12);
            line->setAction([this, choice = RowChoice{id, RowChoice::Part::Unmatched, side, group.cause}] {
                emit rowsRequested(choice);
            });
            card->addWidget(line);
        }
    }
}

}  // namespace joinlens
