#include "views/widgets/panels/model_panel.h"

#include "model/base/files.h"
#include "model/base/text.h"
#include "views/pictures/model_match_picture.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QFileInfo>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

namespace joinlens {

namespace {

QMenu* addMenuButton(QBoxLayout* row, const QString& name)
{
    auto* button = new QToolButton;
    button->setText("⋯");
    button->setObjectName("tight");
    button->setAccessibleName(name);
    button->setToolTip(name);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    row->addWidget(button, 0, Qt::AlignTop);
    return button->menu();
}

}  // namespace

void ModelPanel::setMatches(const kylin::ScriptPart& script, const kylin::QueryPart* query, const kylin::Match* chosen)
{
    const bool hadFocus = widget() && qobject_cast<QCheckBox*>(focusWidget()) && focusWidget()->hasFocus();
    QWidget* setting = nullptr;
    rebuild([&] {
        setting = addSettings(script.settings);
        for (const kylin::ModelProblem& problem : script.files->problems)
            addProblem(problem);
        if (script.models().empty()) {
            addHint("Add a model to see whether it answers the query: Kylin's JSON, a folder of it, or a SELECT that "
                    "spells out the joins.");
            QBoxLayout* card = addCard();
            connect(addButton(card, "Add a model…"), &QPushButton::clicked, this,
                    [this] { emit filesRequested(false); });
            connect(addButton(card, "Add a folder of models…"), &QPushButton::clicked, this,
                    [this] { emit filesRequested(true); });
        }
        const std::vector<const kylin::Match*> ranked =
            query ? kylin::nearestFirst(query->matches) : std::vector<const kylin::Match*>();
        const std::size_t count = ranked.empty() ? script.models().size() : ranked.size();
        const std::size_t shown = std::min<std::size_t>(count, m_listsAll ? 1000 : 15);
        for (std::size_t i = 0; i < shown; ++i) {
            const kylin::Match* match = ranked.empty() ? nullptr : ranked[i];
            const std::size_t index = match ? match->model : i;
            QBoxLayout* card = addModel(script.models()[index], index, match, match && match == chosen);
            if (match && count > script.models().size())
                card->addWidget(
                    new TextLine(qs("For the part with " + kylin::aliasesOf(query->contextOf(*match).graph)),
                                 TextStyle::Small, theme::muted));
            if (match && match == chosen)
                addDetails(card, *match);
            else if (match && !match->matches)
                card->addWidget(
                    lineFor(qs(match->reasons.at(0).message), match->reasons[0].range, TextStyle::Body, theme::muted));
        }
        if (shown < count && chosen && !m_listsAll) {
            connect(addButton(addCard(), QString("List the other %1").arg(count - shown)), &QPushButton::clicked, this,
                    [this, model = chosen->model, context = chosen->context] {
                        m_listsAll = true;
                        emit matchChosen(model, context);
                    });
        }
    });
    if (hadFocus)
        setting->setFocus();
}

QWidget* ModelPanel::addSettings(const kylin::Settings& settings)
{
    auto* main = new QCheckBox(qs(kylin::allSettings[0].title));
    main->setToolTip(qs(kylin::allSettings[0].name));
    main->setChecked(settings.optimization);
    connect(main, &QCheckBox::toggled, this, [this](bool on) { emit settingToggled(0, on); });
    auto* row = new QHBoxLayout;
    row->addWidget(main, 1);
    QBoxLayout* card = addCard();
    card->addLayout(row);
    QMenu* menu = addMenuButton(row, "More of Kylin's settings");
    menu->setToolTipsVisible(true);
    for (std::size_t i = 1; i < kylin::allSettings.size(); ++i) {
        const kylin::Setting& setting = kylin::allSettings.at(i);
        QAction* action = menu->addAction(qs(setting.title), this, [this, i](bool on) { emit settingToggled(i, on); });
        action->setToolTip(qs(setting.name));
        action->setCheckable(true);
        action->setChecked(settings.*setting.flag);
        if (action->isChecked())
            card->addWidget(new TextLine(qs(setting.title) + " is on.", TextStyle::Small, theme::muted));
    }
    return main;
}

void ModelPanel::addProblem(const kylin::ModelProblem& problem)
{
    QBoxLayout* card = addCard(Tone::Bad, true);
    card->addWidget(new TextLine(breakable(problem.message)));
    if (!problem.source.empty() && !QFileInfo::exists(qs(problem.source)))
        connect(addButton(card, "Locate…"), &QPushButton::clicked, this,
                [this, problem] { emit locateRequested(problem.source); });
    if (problem.message.starts_with(problem.source + ":") || problem.written)
        connect(addButton(card, "Remove"), &QPushButton::clicked, this,
                [this, problem] { emit removalRequested(problem.source, problem.written.value_or(0)); });
}

QBoxLayout* ModelPanel::addModel(const kylin::Model& model, std::size_t index, const kylin::Match* match, bool chosen)
{
    Tone tone = chosen ? Tone::Info : Tone::Neutral;
    if (match && match->matches)
        tone = match->givesOtherResults() ? Tone::Bad : Tone::Good;
    QBoxLayout* card = addCard(tone, true);
    auto* row = new QHBoxLayout;
    auto* name = new TextLine(qs(shortened(model.name, 60)) + (match ? "  ›" : ""), TextStyle::Bold);
    name->setToolTip(plainTip(qs(model.name + "\n" + model.path)));
    if (match)
        name->setAction([this, index, context = match->context] { emit matchChosen(index, context); });
    row->addWidget(name, 1);
    QMenu* menu = addMenuButton(row, "Edit or unload the model");
    menu->addAction(model.written ? "Edit as SQL…" : "Edit a copy as SQL…", this,
                    [this, index] { emit editRequested(index); });
    menu->addAction(
        model.written ? "Remove" : "Unload " + qs(fileName(model.source)).replace('&', "&&"), this,
        [this, source = model.source, written = model.written.value_or(0)] { emit removalRequested(source, written); });
    card->addLayout(row);
    if (match) {
        auto* verdicts = new QHBoxLayout;
        verdicts->addWidget(pillLabel(qs(matchVerdict(*match)), matchTone(*match)));
        if (match->audit)
            verdicts->addWidget(pillLabel(qs(resultsVerdict(*match)), resultsTone(*match)));
        verdicts->addStretch();
        card->addLayout(verdicts);
    }
    return card;
}

void ModelPanel::addDetails(QBoxLayout* card, const kylin::Match& match)
{
    const auto addResults = [&] {
        if (!match.audit)
            return;
        const Comparison& comparison = match.audit->comparison;
        const bool alarming = match.matches && match.givesOtherResults();
        const bool proved = comparison.verdict == Verdict::Equivalent;
        if (alarming)
            card->addWidget(
                new TextLine("Kylin would give a wrong answer", TextStyle::Bold, theme::colorsOf(Tone::Bad).text));
        if (!proved)
            card->addWidget(new TextLine(qs(joined(comparison.reasons, " "))));
        if (proved || comparison.counterexample)
            connect(addButton(card, proved ? "Show why the results are the same" : "Show the rows that differ"),
                    &QPushButton::clicked, this, &ModelPanel::evidenceRequested);
        for (const std::string& assumption : match.audit->assumptions)
            card->addWidget(new TextLine("Assumed: " + qs(assumption), TextStyle::Small, theme::muted));
    };
    const bool resultsFirst = match.matches && match.givesOtherResults();
    if (resultsFirst)
        addResults();
    for (std::size_t i = 0; i < match.reasons.size(); ++i) {
        card->addWidget(lineFor(qs(match.reasons[i].message), match.reasons[i].range, TextStyle::Body,
                                i == 0 ? theme::ink : theme::muted));
        if (i > 0)
            continue;
        if (match.rewrite)
            addFixes(card, {*match.rewrite});
        for (const std::string& advice : match.advice)
            card->addWidget(new TextLine(qs(advice).replace('.', ".\u200B")));
    }
    if (!resultsFirst)
        addResults();
}

}  // namespace joinlens
