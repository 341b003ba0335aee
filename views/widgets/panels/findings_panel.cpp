#include "views/widgets/panels/findings_panel.h"
#include "model/base/files.h"
#include "model/session/diagnostic_kinds.h"

#include <QBoxLayout>
#include <QPushButton>

namespace joinlens {

namespace {

Tone toneOf(Severity severity)
{
    if (severity == Severity::Info)
        return Tone::Neutral;
    return severity == Severity::Error ? Tone::Bad : Tone::Warning;
}

}  // namespace

void FindingsPanel::setFindings(const Report& report, const QueryReport* query)
{
    std::vector<std::pair<const Diagnostic*, int>> findings;
    const std::vector<int> numbers = query ? findingNumbers(*query) : std::vector<int>();
    for (std::size_t i = 0; i < numbers.size(); ++i)
        findings.emplace_back(&query->diagnostics[i], numbers[i]);
    for (const Diagnostic& diagnostic : report.general) {
        if (topicOf(diagnostic) != Topic::DataFile)
            findings.emplace_back(&diagnostic, 0);
    }
    const auto notices = std::stable_partition(findings.begin(), findings.end(), [](const auto& finding) {
        return finding.first->severity != Severity::Info;
    });
    m_count = static_cast<int>(notices - findings.begin());

    rebuild([&] {
        constexpr std::size_t mostShown = 30;
        const LineIndex lines(*report.script->text);
        if (m_count == 0 && (query || report.fileNotices.empty()))

            addHint(query ? "Nothing is wrong with this query's joins, as far as JoinLens can tell."
                          : "Warnings about a query's joins appear here.");
        for (std::size_t i = 0; i < std::min(findings.size(), mostShown); ++i)
            addFinding(*findings[i].first, findings[i].second, lines);
        if (findings.size() > mostShown)
            addHint(QString("And %1 more, which are marked in the editor.").arg(findings.size() - mostShown));
        for (const auto& [path, messages] : report.noticesByFile())
            addFileNotices(report, path, messages);
    });
}

void FindingsPanel::addFinding(const Diagnostic& diagnostic, int number, const LineIndex& lines)
{
    const QString sign = diagnostic.severity == Severity::Info ? "i" : "!";
    QBoxLayout* card = addCard();
    QBoxLayout* heading =
        addHeading(card, markerLabel(number > 0 ? QString::number(number) : sign, toneOf(diagnostic.severity)),
                   qs(titleOf(diagnostic)), diagnostic.range);
    if (!diagnostic.range.empty()) {
        auto* place = new TextLine(QString("line %1").arg(lines.placeOf(diagnostic.range.begin).line),
                                   theme::TextStyle::Small, theme::muted);
        place->setWordWrap(false);
        heading->addWidget(place);
    }
    card->addWidget(lineFor(qs(diagnostic.message), diagnostic.range));
    addFixes(card, diagnostic.fixes);
}

void FindingsPanel::addFileNotices(const Report& report, const std::string& path,
                                   const std::vector<std::string>& messages)
{
    constexpr std::size_t mostShown = 40;
    const QString name = qs(fileName(path));
    QBoxLayout* card = addCard();
    addHeading(card, markerLabel("i", Tone::Neutral), "How " + name + " is read", {});
    const auto hasPreview = [&path](const SourceReport& source) { return source.path == path && source.hasOptions; };
    if (std::ranges::any_of(report.sources, hasPreview))
        connect(addButton(card, "Preview and options…"), &QPushButton::clicked, this,
                [this, path] { emit optionsRequested(path); });
    for (std::size_t i = 0; i < std::min(messages.size(), mostShown); ++i) {
        QString text = qs(messages[i]);
        if (text.startsWith(name + ": ")) {
            text.remove(0, name.size() + 2);
            text[0] = text[0].toUpper();
        } else if (text.startsWith(name + ":")) {
            text.replace(0, name.size() + 1, "Line ");
        }
        card->addWidget(new TextLine(text));
    }
    if (messages.size() > mostShown)
        addHint(QString("And %1 more, which joinlens analyze lists.").arg(messages.size() - mostShown));
}

}  // namespace joinlens
