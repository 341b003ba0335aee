#include "views/widgets/panels/trace_panel.h"

#include <QBoxLayout>

namespace joinlens {

TracePanel::TracePanel()
{
    clear();
}

void TracePanel::clear()
{
    m_task.cancel();
    rebuild([this] { addHint("Click a row in any table to see which source rows made it, and where it ends up."); });
}

void TracePanel::trace(const SharedQuery& query, const RowRef& row)
{
    // An engine may take a while, and the last row's trace must not pass for this one's.
    if (query->summary && !query->summary->engine.empty())
        rebuild([&] { addHint(qs("Tracing the row in " + query->summary->engine + "…")); });
    m_task.start([query, row](const Progress& progress) { return traceRow(*query, row, progress); },
                 [this](const std::vector<TraceLine>& lines) { setLines(lines); },
                 [this](const std::string& message) {
                     setLines({{TraceLine::Kind::Fact, message}});
                 });
}

void TracePanel::setLines(const std::vector<TraceLine>& lines)
{
    using Kind = TraceLine::Kind;
    constexpr std::size_t mostShown = 120;
    rebuild([&] {
        QBoxLayout* card = nullptr;
        for (std::size_t i = 0; i < lines.size(); ++i) {
            const TraceLine& line = lines[i];
            if (i >= mostShown && i + 1 < lines.size())
                continue;
            if (!card || line.kind == Kind::Heading)
                card = addCard();
            if (line.kind == Kind::Heading) {
                addHeading(card, nullptr, qs(line.text), {});
                continue;
            }
            card->addWidget(lineFor(qs(line.text), line.range, theme::TextStyle::Body,
                                    line.kind == Kind::Dropped ? theme::colorsOf(Tone::Warning).text : theme::ink));
            if (!line.values.empty()) {
                auto* values = new TextLine(qs(line.values), theme::TextStyle::SmallMono, theme::muted);
                values->setIndent(12);
                card->addWidget(values);
            }
        }
        if (lines.size() > mostShown + 1)
            addHint("The middle of this long trace is left out.");
    });
}

}  // namespace joinlens
