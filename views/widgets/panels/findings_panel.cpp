#include "views/widgets/panels/findings_panel.h"
#include "model/session/file_notices.h"

#include <QBoxLayout>
#include <QPushButton>

namespace joinlens {

QString findingTitle(const Diagnostic& diagnostic)
{
    static const std::map<std::string, QString> titles = {
        {"outer-join-reduced", "An outer join acts as another type"},
        {"on-filters-preserved-side", "A test in ON removes no row"},
        {"missing-join-condition", "A join has no condition"},
        {"natural-join", "NATURAL picks the columns"},
        {"full-join-splits-key", "A FULL JOIN splits a key"},
        {"key-type-mismatch", "Text is joined to a number"},
        {"fan-out-inflates-total", "A join inflates a total"},
        {"unsound-model-match", "Kylin would give other results"},
        {"pull-query-join", "A pull query cannot join"},
        {"null-key", "NULL keys do not match"},
        {"near-miss-keys", "Keys nearly match"},
        {"not-in-null", "A NULL empties NOT IN"},

        {"missing-data", "Data is missing"},
    };
    if (const auto title = titles.find(diagnostic.code); title != titles.end())
        return title->second;
    return diagnostic.severity == Severity::Info ? "Notice" : "Error";
}

void FindingsPanel::setFindings(const Report& report, const QueryReport* query)
{
    std::vector<std::pair<const Diagnostic*, int>> findings;
    const std::vector<int> numbers = query ? findingNumbers(*query) : std::vector<int>();
    for (std::size_t i = 0; i < numbers.size(); ++i)
        findings.emplace_back(&query->diagnostics[i], numbers[i]);
    for (const Diagnostic& diagnostic : report.general) {
        if (diagnostic.code != fileNoticeCode)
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
        for (const auto& [path, messages] : noticesByFile(report))
            addFileNotices(report, path, messages);
    });
}

void FindingsPanel::addFinding(const Diagnostic& diagnostic, int number, const LineIndex& lines)
{
    const bool notice = diagnostic.severity == Severity::Info;
    const Tone tone = notice ? Tone::Neutral : (diagnostic.severity == Severity::Error ? Tone::Bad : Tone::Warning);
    QBoxLayout* card = addCard();
    QBoxLayout* heading =
        addHeading(card, markerLabel(number > 0 ? QString::number(number) : (notice ? "i" : "!"), tone),
                   findingTitle(diagnostic), diagnostic.range);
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
