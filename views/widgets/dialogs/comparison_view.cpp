#include "views/widgets/dialogs/comparison_view.h"

#include "model/base/text.h"
#include "views/widgets/tables/grid_view.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QDialog>
#include <QPushButton>

namespace joinlens {

namespace {

std::pair<Tone, const char*> headingOf(const Comparison& comparison)
{
    switch (comparison.verdict) {
    case Verdict::Equivalent: return {Tone::Good, "Proved, for any data"};
    case Verdict::Different:
        return {Tone::Warning,
                comparison.counterexample ? "This small database tells them apart" : "Their results differ"};
    case Verdict::Unknown: break;
    }
    return {Tone::Neutral, "Neither proved nor refuted"};
}

}  // namespace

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
        const auto [tone, title] = headingOf(comparison);
        QBoxLayout* card = addCard();
        QBoxLayout* heading = addHeading(card, pillLabel(qs(verdictName(comparison.verdict)), tone), title, {});
        for (const std::string& reason : comparison.reasons)
            card->addWidget(new TextLine(qs(reason)));
        const std::optional<Counterexample>& example = comparison.counterexample;
        if (!example)
            return;
        auto* copy = new QPushButton("Copy as SQL");
        copy->setAutoDefault(false);
        connect(copy, &QPushButton::clicked, this,
                [sql = qs(example->declarations + example->inserts)] { QApplication::clipboard()->setText(sql); });
        heading->addWidget(copy);
        std::vector<std::pair<QString, const NamedRows*>> tables;
        for (const NamedRows& table : example->tables)
            tables.emplace_back(qs(table.name), &table);
        addGrids(tables);
        addGrids({{names[0], &example->results.at(0)}, {names[1], &example->results.at(1)}});
    });
}

void ComparisonView::addGrids(const std::vector<std::pair<QString, const NamedRows*>>& grids)
{
    const int perRow = grids.size() == 3 || grids.size() > 4 ? 3 : 2;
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
    addCard()->addLayout(layout);
}

}  // namespace joinlens
