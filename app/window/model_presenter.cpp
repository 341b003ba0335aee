#include "app/window/model_presenter.h"

#include "app/window/document.h"
#include "model/kylin/model_sql.h"
#include "model/kylin/workload.h"
#include "views/pictures/model_match_picture.h"
#include "views/widgets/dialogs/comparison_view.h"
#include "views/widgets/dialogs/model_dialog.h"
#include "views/widgets/editor/sql_editor.h"
#include "views/widgets/panels/model_panel.h"
#include "views/widgets/panels/tabbed_panel.h"
#include "views/widgets/stepped_view.h"
#include "views/widgets/tables/grid_view.h"

namespace joinlens {

ModelPresenter::ModelPresenter(const Panels& panels, Presenter& presenter, Document& document)
    : m_panels(panels), m_presenter(presenter), m_document(document)
{
    connect(&presenter, &Presenter::queryShown, this, &ModelPresenter::showQuery);
    connect(&document, &Document::replaced, this, [this] { m_chosen.reset(); });
    connect(panels.match, &SteppedView::moved, this, &ModelPresenter::showStep);
    connect(&panels.match->view(), &PictureView::activated, this,
            [this](const Hotspot& hotspot) { m_presenter.highlight(hotspot.range); });
    connect(panels.models, &ModelPanel::evidenceRequested, this, &ModelPresenter::showEvidence);
    connect(panels.models, &ModelPanel::settingToggled, this, [this](std::size_t setting, bool on) {
        m_document.change([&](Request& request) { request.settings.*kylin::allSettings.at(setting).flag = on; });
    });
    connect(panels.models, &ModelPanel::matchChosen, this, [this](std::size_t model, std::size_t context) {
        m_chosen = {m_presenter.shownReport()->models->at(model).name, context};
        showQuery();
        m_panels.diagramTabs->showPage(m_panels.match);
    });
    connect(panels.models, &ModelPanel::editRequested, this, [this](std::size_t index) {
        const kylin::Model& model = m_presenter.shownReport()->models->at(index);
        kylin::Model copy = model;
        copy.name += "_copy";
        const std::vector<std::string>& written = m_document.options().writtenModels;
        const bool own = model.written && *model.written < written.size();
        edit(own ? written[*model.written] : kylin::modelScript(copy), own ? model.written : std::nullopt);
    });
    connect(panels.models, &ModelPanel::removalRequested, this, [this](const std::string& source, std::size_t written) {
        if (!source.empty())
            m_document.removeFile(source);
        else if (written < m_document.options().writtenModels.size())
            m_document.change([written](Request& request) {
                request.writtenModels.erase(request.writtenModels.begin() + static_cast<std::ptrdiff_t>(written));
            });
    });
    connect(panels.workload, &GridView::rowActivated, this, [this](std::size_t row) {
        if (const SharedReport report = m_presenter.currentReport(); report && row < report->queries.size())
            m_panels.editor->setCursorOffset(report->queries[row].statement->range.begin);
    });
}

const kylin::Match* ModelPresenter::chosenMatch() const
{
    const QueryReport* query = m_presenter.shownQuery().get();
    if (!query || query->matches.empty())
        return nullptr;
    const auto chosen = std::ranges::find(query->matches, m_chosen, [this](const kylin::Match& match) {
        return std::optional(std::pair(m_presenter.shownReport()->models->at(match.model).name, match.context));
    });
    return chosen == query->matches.end() ? kylin::nearestFirst(query->matches).front() : &*chosen;
}

void ModelPresenter::showQuery()
{
    const SharedReport& report = m_presenter.shownReport();
    const QueryReport* query = m_presenter.shownQuery().get();
    const kylin::Match* match = chosenMatch();
    m_panels.models->setMatches(*report, query, match);
    m_presenter.lightUpModel(match && m_chosen ? std::optional(match->model) : std::nullopt);
    const std::size_t steps =
        match && report->settings.optimization ? query->contexts->contexts[match->context].rewrite.size() : 0;
    m_panels.match->setCount(steps == 0 ? 1 : static_cast<int>(steps) + 2);
    showStep();
    m_panels.detailTabs->setPageVisible(m_panels.workload, isWorkload(*report));
    m_panels.workload->setGrid(isWorkload(*report) ? workloadGrid(report) : nullptr);
    m_panels.detailTabs->setCaption(m_panels.workload, isWorkload(*report) ? qs(workloadSummary(*report)) : "");
}

void ModelPresenter::showStep()
{
    const kylin::Match* match = chosenMatch();
    const auto step = static_cast<std::size_t>(m_panels.match->position());
    m_panels.match->view().setPicture(
        match ? matchPicture(*m_presenter.shownReport(), *m_presenter.shownQuery(), *match, step) : Picture());
    if (!match)
        return;
    const std::vector<kylin::RewriteStep>& rewrite =
        m_presenter.shownQuery()->contexts->contexts[match->context].rewrite;
    const bool inRewrite = step > 0 && step <= rewrite.size();
    m_panels.match->setCaption(inRewrite ? QString("step %1 of %2").arg(step).arg(rewrite.size())
                                         : (step == 0 ? "as written" : "the verdict; step back through the rewrite"));
    if (m_panels.match->isVisible())
        m_presenter.highlight(inRewrite ? rewrite[step - 1].reason.range : SourceRange());
}

void ModelPresenter::showEvidence()
{
    if (const kylin::Match* match = chosenMatch(); match && match->audit)
        openComparisonView("The query against the model's joins", m_panels.models->window())
            ->setComparison(match->audit->comparison, {"The query", "On the model's joins"});
}

void ModelPresenter::edit(const std::string& sql, std::optional<std::size_t> written)
{
    auto* dialog = new ModelDialog(sql, m_panels.editor->window());
    connect(dialog, &QDialog::accepted, this, [this, dialog, written] {
        m_document.change([&](Request& request) {
            (written ? request.writtenModels.at(*written) : request.writtenModels.emplace_back()) = dialog->sql();
        });
    });
    dialog->open();
}

void ModelPresenter::writeModel()
{
    edit("CREATE VIEW my_model AS\nSELECT *\nFROM facts f\nLEFT JOIN lookup l\n  ON f.lookup_id = l.id;\n", {});
}

void ModelPresenter::modelFromQuery()
{
    const SharedQuery& query = m_presenter.shownQuery();
    const kylin::Contexts cut = query && !query->statement->hasErrors
                                    ? kylin::contextsOf(query->query(), query->script->catalog, true)
                                    : kylin::Contexts();
    const auto largest = std::ranges::max_element(
        cut.contexts, {}, [](const kylin::Context& context) { return context.graph.tables.size(); });
    if (largest == cut.contexts.end())
        emit m_presenter.message("Type a query first; its joins become the model.");
    else
        edit(kylin::modelScript(
                 {"MODEL_" + std::to_string(m_document.options().writtenModels.size() + 1), {}, largest->graph}),
             {});
}

}  // namespace joinlens
