#include "views/widgets/dialogs/comparison_view.h"

#include "model/base/text.h"
#include "model/present/comparison_words.h"
#include "views/widgets/tables/grid_view.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QDialog>
#include <QPushButton>

#include <algorithm>

namespace joinlens {

void ComparisonView::setWaiting(const QString& text)
{
    rebuild([&] { addHint(text); });
}

ComparisonView* openComparisonView(const QString& title, QWidget* parent)
{
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle(title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->resize(780, 460);
    auto* view = new ComparisonView;
    auto* layout = new QVBoxLayout(dialog);
    layout->setContentsMargins({});
    layout->addWidget(view);
    dialog->show();
    return view;
}

void ComparisonView::compare(std::function<Comparison(const Progress&)> work, const std::array<QString, 2>& names)
{
    setWaiting("Looking for a proof, or for a small database…");
    m_task.start(
        std::move(work), [this, names](const Comparison& comparison) { setComparison(comparison, names); },
        [this](const std::string& message) { setWaiting(qs(message)); });
}

void ComparisonView::setComparison(const Comparison& comparison, const std::array<QString, 2>& names)
{
    rebuild([&] {
        addOnData(comparison, {});
        addVerdict(comparison, names);
    });
}

void ComparisonView::setScripts(const ScriptComparison& compared, const QString& activity)
{
    const std::array<QString, 2> names{"First query", "Second query"};
    const auto partingAt = [&compared](std::size_t side) {
        const std::optional<Step> step = partingIn(compared, side);
        return step ? rangeOf(compared.query(side).query(), *step) : SourceRange();
    };
    rebuild([&] {
        if (compared.hasErrors()) {
            addErrors(compared, names);
            return;
        }
        if (!activity.isEmpty())
            addHint(activity);
        if (const std::string scope = sentenceOnScope(compared); !scope.empty())
            addCard()->addWidget(new TextLine(qs(scope)));
        addOnData(compared.comparison, {partingAt(0), partingAt(1)});
        addVerdict(compared.comparison, names);
    });
}

TextLine* ComparisonView::placeLine(const QString& text, std::size_t side, SourceRange range)
{
    auto* line = new TextLine(text);
    if (!range.empty())
        line->setEagerAction([this, side, range] { emit placeChosen(side, range); });
    return line;
}

void ComparisonView::addErrors(const ScriptComparison& compared, const std::array<QString, 2>& names)
{
    constexpr std::size_t mostErrors = 10;
    for (std::size_t side = 0; side < names.size(); ++side) {
        const Diagnostics& errors = compared.errors.at(side);
        const LineIndex lines(*compared.reports.at(side)->script->text);
        for (std::size_t i = 0; i < std::min(errors.size(), mostErrors); ++i) {
            QBoxLayout* card = addCard();
            addHeading(card, pillLabel("error", Tone::Bad),
                       QString("%1, line %2").arg(names.at(side)).arg(lines.placeOf(errors[i].range.begin).line), {});
            card->addWidget(placeLine(qs(errors[i].message), side, errors[i].range));
        }
        if (errors.size() > mostErrors)
            addHint(qs("and " + counted(errors.size() - mostErrors, "more error")));
    }
}

void ComparisonView::addOnData(const Comparison& comparison, std::array<SourceRange, 2> parting)
{
    if (needsOwnWordsForNoData(comparison)) {
        QBoxLayout* card = addCard();
        addHeading(card, nullptr, "Not compared on your data", {});
        card->addWidget(new TextLine(qs(comparison.whyNotOnData)));
    }
    if (!comparison.onData)
        return;
    const DataComparison& data = *comparison.onData;
    const Headline headline = headlineOf(data);
    QBoxLayout* card = addCard();
    addHeading(card, pillLabel(qs(headline.badge.text), headline.badge.tone), qs(headline.title), {});
    for (const std::string& sentence : sentencesOn(data)) {
        auto* line = new TextLine(qs(sentence));
        if (data.parting && sentence == data.parting->words)
            line->setEagerAction([this, parting] { emit partingChosen(parting); });
        card->addWidget(line);
    }
}

void ComparisonView::addVerdict(const Comparison& comparison, const std::array<QString, 2>& names)
{
    const Headline headline = headlineOf(comparison);
    QBoxLayout* card = addCard();
    addHeading(card, pillLabel(qs(headline.badge.text), headline.badge.tone), qs(headline.title), {});
    if (comparison.proof)
        addProof(card, *comparison.proof, names);
    for (const std::string& reason : comparison.reasons)
        card->addWidget(new TextLine(qs(reason)));
    if (!comparison.counterexample)
        return;
    auto* buttons = new QHBoxLayout;
    card->addLayout(buttons);
    const auto addChoice = [buttons](const QString& text) {
        auto* button = new QPushButton(text);
        button->setAutoDefault(false);
        buttons->addWidget(button);
        return button;
    };
    const Counterexample& example = *comparison.counterexample;
    connect(addChoice("Copy as SQL"), &QPushButton::clicked, this,
            [sql = qs(example.declarations + example.inserts)] { QApplication::clipboard()->setText(sql); });
    const QList<QWidget*> grids = addExample(example, names);
    // The user's own rows say more.
    if (comparison.onData && comparison.onData->differs() && comparison.onData->doubt.empty()) {
        QPushButton* reveal = addChoice("Show it");
        std::ranges::for_each(grids, &QWidget::hide);
        connect(reveal, &QPushButton::clicked, this, [this, reveal, grids] {
            std::ranges::for_each(grids, &QWidget::show);
            setFocus();
            reveal->hide();
        });
    }
    buttons->addStretch();
}

QList<QWidget*> ComparisonView::addExample(const Counterexample& example, const std::array<QString, 2>& names)
{
    std::vector<std::pair<QString, const NamedRows*>> tables;
    std::vector<std::string> emptyTables;
    for (const NamedRows& table : example.tables) {
        if (table.rows.empty())
            emptyTables.push_back(table.name);
        else
            tables.emplace_back(qs(table.name), &table);
    }
    QBoxLayout* database = addGrids(tables);
    if (!emptyTables.empty())
        database->addWidget(
            new TextLine(qs(listed(emptyTables) + (emptyTables.size() == 1 ? " is empty." : " are empty."))));
    const QBoxLayout* results = addGrids({{names[0], &example.results.at(0)}, {names[1], &example.results.at(1)}});
    return {database->parentWidget(), results->parentWidget()};
}

void ComparisonView::addProof(QBoxLayout* card, const Proof& proof, const std::array<QString, 2>& names)
{
    auto* steps = new QGridLayout;
    steps->setColumnStretch(1, 1);
    steps->setHorizontalSpacing(8);
    for (int i = 0; i < std::ssize(proof.steps); ++i) {
        const RewriteStep& step = proof.steps[i];
        steps->addWidget(markerLabel(QString::number(i + 1), Tone::Good), i, 0, Qt::AlignTop);
        steps->addWidget(placeLine(names.at(step.query) + ": " + qs(step.words), step.query, step.range), i, 1);
    }
    card->addLayout(steps);
    if (!proof.assumptions.empty())
        card->addWidget(new TextLine(qs(assumptionsOf(proof))));
}

QBoxLayout* ComparisonView::addGrids(const std::vector<std::pair<QString, const NamedRows*>>& grids)
{
    constexpr int narrowestForTwo = 560;
    const bool isNarrow = isVisible() && width() < narrowestForTwo;
    const int fitting = grids.size() == 3 || grids.size() > 4 ? 3 : 2;
    const int perRow = isNarrow ? 1 : fitting;
    auto* layout = new QGridLayout;
    layout->setHorizontalSpacing(18);
    for (int i = 0; i < std::ssize(grids); ++i) {
        const auto& [title, rows] = grids[i];
        auto* view = new GridView(rows->name.empty() ? "result" : rows->name);
        view->setGrid(gridOf(*rows));
        view->fitHeightToRows(6);
        layout->addWidget(new TextLine(title + " · " + qs(counted(rows->rows.size(), "row")), theme::TextStyle::Bold),
                          i / perRow * 2, i % perRow);
        layout->addWidget(view, i / perRow * 2 + 1, i % perRow, Qt::AlignTop);
        layout->setColumnStretch(i % perRow, 1);
    }
    QBoxLayout* card = addCard();
    card->addLayout(layout);
    return card;
}

}  // namespace joinlens
