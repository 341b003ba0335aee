#include "views/panels/model_panel.h"

#include "model/sql/text.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QPushButton>
#include <QToolButton>

namespace joinlens {

using kylin::JoinStatus;
using theme::TextStyle;

void ModelPanel::setMatches(const Report& report, const QueryReport* query, std::optional<std::size_t> chosen)
{
    const bool hadFocus = widget() && qobject_cast<QCheckBox*>(focusWidget()) && focusWidget()->hasFocus();
    QCheckBox* setting = nullptr;
    rebuild([&] {
        setting = new QCheckBox("Join match optimization");
        setting->setToolTip(qs(kylin::optimizationSetting));
        setting->setChecked(report.settings.optimization);
        connect(setting, &QCheckBox::toggled, this, &ModelPanel::optimizationToggled);
        addCard()->addWidget(setting);
        for (const FileProblem& problem : report.fileProblems) {
            if (!problem.model)
                continue;
            QBoxLayout* card = addCard(Tone::Bad, true);
            card->addWidget(new TextLine(qs(problem.message)));
            connect(addButton(card, "Remove"), &QPushButton::clicked, this,
                    [this, path = problem.path] { emit removalRequested(path); });
        }
        if (report.models->empty())
            addHint("Add a model to see whether it answers the query: Kylin's JSON, or a .sql file whose SELECT spells "
                    "out the joins.");

        constexpr std::size_t mostShown = 25;
        std::vector<const kylin::Match*> matches;
        for (std::size_t i = 0; query && i < query->matches.size(); ++i)
            matches.push_back(&query->matches[i]);
        std::ranges::stable_sort(matches, std::greater(),
                                 [](const kylin::Match* match) { return std::pair(match->matches, match->optimized); });
        for (std::size_t i = 0; i < std::min(matches.size(), mostShown); ++i) {
            const kylin::Model& model = (*report.models)[matches[i]->model];
            QBoxLayout* card = addModel(model, matches[i]->model, matches[i], matches[i]->model == chosen);
            if (matches.size() > report.models->size())
                card->addWidget(new TextLine(qs("For the part with " + shortened(listed(matches[i]->tables), 80)),
                                             TextStyle::Small, theme::muted));
            addMatch(card, model, *matches[i], query->query());
        }
        for (std::size_t i = 0; matches.empty() && i < std::min(report.models->size(), mostShown); ++i)
            addModel((*report.models)[i], i, nullptr, false);
        if (matches.size() > mostShown)
            addHint(QString("And %1 more; the text report lists them all.").arg(matches.size() - mostShown));
    });
    if (hadFocus)
        setting->setFocus();
}

QBoxLayout* ModelPanel::addModel(const kylin::Model& model, std::size_t index, const kylin::Match* match, bool chosen)
{
    const bool matches = match && match->matches;
    QBoxLayout* card = addCard(matches ? Tone::Good : (chosen ? Tone::Info : Tone::Neutral), true);
    auto* row = new QHBoxLayout;
    auto* name = new TextLine(qs(model.name), TextStyle::Bold);
    name->setToolTip(plainTip(qs(model.name) + "\nClick to light up its joins in the tree."));
    name->setAction([this, index] { emit modelChosen(index); });
    row->addWidget(name, 1);
    if (match)
        row->addWidget(matches ? pillLabel(match->strict ? "matches" : "matches after rewrite", Tone::Good)
                               : pillLabel("no match", Tone::Bad));
    auto* remove = new QToolButton;
    remove->setText("×");
    remove->setStyleSheet("padding: 0 3px;");
    remove->setToolTip(plainTip("Unload " + qs(model.source)));
    remove->setAccessibleName("Unload the model");
    connect(remove, &QToolButton::clicked, this, [this, path = model.source] { emit removalRequested(path); });
    row->addWidget(remove);
    card->addLayout(row);
    return card;
}

void ModelPanel::addMatch(QBoxLayout* card, const kylin::Model& model, const kylin::Match& match,
                          const BoundQuery& query)
{
    std::vector<std::string> said;
    for (std::size_t i = 0; i < match.joins.size(); ++i) {
        const kylin::JoinOutcome& outcome = match.joins[i];
        const SourceRange range = outcome.queryJoin ? query[*outcome.queryJoin].range : SourceRange();
        const Tone tone = std::array{Tone::Good, Tone::Warning, Tone::Neutral, Tone::Bad}.at(
            static_cast<std::size_t>(outcome.status));
        const std::string status =
            outcome.status == JoinStatus::MatchedAfterRewrite
                ? "✓ LEFT_OR_INNER"
                : std::array{"✓ as written", "", "unused", "✗ fails"}.at(static_cast<std::size_t>(outcome.status));
        auto* row = new QHBoxLayout;
        row->addWidget(lineFor(qs(kylin::describeJoin(model.graph, model.graph.joins[i])), range, TextStyle::SmallMono),
                       1);
        auto* verdict = new TextLine(qs(status), TextStyle::SmallBold, theme::colorsOf(tone).text);
        verdict->setWordWrap(false);
        verdict->setMinimumWidth(verdict->sizeHint().width());
        verdict->setToolTip(plainTip(qs(outcome.why)));
        row->addWidget(verdict, 0, Qt::AlignTop);
        card->addLayout(row);
        if (outcome.status == JoinStatus::Failed || outcome.status == JoinStatus::MatchedAfterRewrite) {
            const auto reason = std::ranges::find(match.reasons, outcome.why, &kylin::Reason::message);
            TextLine* why = lineFor(qs(outcome.why), reason == match.reasons.end() ? range : reason->range,
                                    TextStyle::Small, theme::muted);
            why->setIndent(12);
            card->addWidget(why);
            said.push_back(outcome.why);
        }
    }
    for (const kylin::Reason& reason : match.reasons) {
        if (!contains(said, reason.message))
            card->addWidget(lineFor(qs(reason.message), reason.range, TextStyle::Body, theme::muted));
    }
}

}  // namespace joinlens
