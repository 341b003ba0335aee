#include "views/widgets/panels/record_panel.h"

#include "model/base/text.h"
#include "model/ksqldb/replay_grids.h"
#include "model/query/describe.h"

#include <QBoxLayout>

namespace joinlens {

namespace {

using ksqldb::ReplayWords;
using theme::TextStyle;

constexpr std::size_t mostListed = 8;

QString brief(const std::string& text)
{
    return qs(withHiddenShown(shortened(text, 90)));
}

}  // namespace

void RecordPanel::setMoment(const ksqldb::ScriptPart* script, const ksqldb::QueryPart* query, int arrival)
{
    rebuild([&] {
        if (!query || arrival >= std::ssize(query->replay->arrivals)) {
            addHint("Step through the Timeline, and this panel says what each record did and why.");
            return;
        }
        const ReplayWords words = wordsOf(*query);
        const ksqldb::Record& record = *query->replay->arrivals[arrival].record;
        const SourceRange range = script->replay->events[record.event].range;
        QBoxLayout* card = addCard();
        addHeading(card, nullptr,
                   qs(ReplayWords::number(arrival) + " arrives on " + words.sourceOf(arrival).name + " at "
                      + ksqldb::timeText(record.timestamp)),
                   range);
        card->addWidget(
            lineFor(brief("key " + words.key(arrival) + ": " + words.value(arrival)), range, TextStyle::Mono));
        if (query->replay->arrivals[arrival].joinKey)
            card->addWidget(lineFor(brief("join key " + words.joinKey(arrival).value_or("")), range, TextStyle::Mono));
        for (const std::string& sentence : words.explain(arrival))
            card->addWidget(new TextLine(qs(sentence)));

        const std::span<const ksqldb::Output> outputs = words.outputsOf(arrival);
        card = addCard(outputs.empty() ? Tone::Neutral : Tone::Good, true);
        addHeading(card, nullptr,
                   outputs.empty()
                       ? "Nothing comes out"
                       : qs(counted(outputs.size(), "record") + (outputs.size() == 1 ? " comes out" : " come out")),
                   {});
        for (const ksqldb::Output& output : outputs.first(std::min(outputs.size(), mostListed)))
            card->addWidget(
                new TextLine(brief((query->replay->result.primaryKey.empty() ? "" : "key " + words.key(output) + ": ")
                                   + words.value(output)),
                             TextStyle::Mono));
        for (std::size_t step = 0; step < query->plan.steps.size(); ++step) {
            addStore(*query, step, Side::Left, arrival);
            addStore(*query, step, Side::Right, arrival);
        }
    });
}

void RecordPanel::setJourney(const Pipeline& pipeline)
{
    constexpr std::size_t mostStages = 40;
    rebuild([&] {
        std::size_t reached = 0;
        for (const PipelineNode& node : pipeline.nodes) {
            if (!node.visit || ++reached > mostStages)
                continue;
            QBoxLayout* card = addCard();
            addHeading(card, nullptr, qs(node.name), node.statement);
            for (const std::string& sentence : node.visit->sentences)
                card->addWidget(new TextLine(qs(sentence)));
            for (const std::string& record : node.visit->records)
                card->addWidget(new TextLine(brief(record), TextStyle::Mono, theme::colorsOf(Tone::Good).text));
            if (const std::size_t more = node.visit->recordCount - node.visit->records.size(); more > 0)
                card->addWidget(
                    new TextLine(qs("and " + counted(more, "more record")), TextStyle::Small, theme::muted));
        }
        if (reached > mostStages)
            addHint(qs("It reaches " + counted(reached - mostStages, "more stage") + "."));
        else if (reached == 0)
            addHint(pipeline.followsRecord ? "No stream or table reads this record."
                                           : "Choose a record, under the Pipeline or in the Records list, and this "
                                             "panel follows it from stage to stage.");
    });
}

void RecordPanel::addStore(const ksqldb::QueryPart& query, std::size_t step, Side side, int arrival)
{
    const ksqldb::JoinStep& planned = query.plan.steps[step];
    if (side == Side::Left && planned.leftIsStream && !planned.rightIsStream)
        return;
    std::vector<const ksqldb::Stored*> held;
    for (const ksqldb::Stored& stored : query.replay->stored) {
        if (stored.step == step && stored.side == side && stored.from <= arrival
            && arrival < std::max(stored.until, stored.pendingUntil))
            held.push_back(&stored);
    }
    QBoxLayout* card = addCard();
    const Join& join = query.query()[planned.join];
    addHeading(card, nullptr,
               qs("Stored for " + describe(query.query(), join.input(side)) + ": "
                  + (held.empty() ? "nothing" : counted(held.size(), "record"))),
               join.range);
    for (const ksqldb::Stored* stored : std::span(held).last(std::min(held.size(), mostListed))) {
        ksqldb::Parts present = stored->parts;
        std::erase(present, ksqldb::absent);
        const bool waiting = arrival < stored->pendingUntil;
        card->addWidget(new TextLine(brief(ReplayWords::parts(present) + " key " + keyText(stored->key) + " at "
                                           + ksqldb::timeText(stored->timestamp) + (waiting ? ", waiting" : "")),
                                     TextStyle::Mono, waiting ? theme::colorsOf(Tone::Warning).text : theme::ink));
    }
    if (held.size() > mostListed)
        card->addWidget(
            new TextLine(QString("and %1 earlier").arg(held.size() - mostListed), TextStyle::Small, theme::muted));
}

}  // namespace joinlens
