#include "app/window/features/project.h"

#include "app/window/features/files.h"
#include "app/window/file_dialogs.h"
#include "model/project/dbt_document.h"
#include "views/widgets/panels/cards.h"
#include "views/widgets/panels/notice_bar.h"
#include "views/widgets/panels/project_panel.h"

#include <QFileDialog>
#include <QMessageBox>

namespace joinlens {

ProjectFeature::ProjectFeature(const Workbench& bench, FilesFeature& files, std::optional<std::size_t> maxMemory)
    : Feature(bench), m_files(files), m_maxMemory(maxMemory), m_warningBar(new NoticeBar)
{
    m_docks[Area::Diagram].addBanner(m_warningBar);
    connect(&files, &FilesFeature::projectRequested, this, [this](const QString& path) { open(path.toStdString()); });
    connect(&m_document, &Document::replaced, this, &ProjectFeature::followDocument);
    connect(&m_document, &Document::dataChanged, this, &ProjectFeature::check);
    connect(&m_document, &Document::changed, this, [this] {
        if (m_checkedWith != sharedOptions())
            check();
    });
    connect(&m_loader, &ProjectLoader::loaded, this, &ProjectFeature::showLoaded);
    connect(&m_loader, &ProjectLoader::warningChanged, this, [this] {
        m_warningBar->say(breakable(m_loader.warning()));
        m_warningBar->setVisible(!m_loader.warning().empty());
    });
}

Actions ProjectFeature::projectActions()
{
    m_whileOpen = {
        newAction("&Go to a dbt model…", {Qt::CTRL | Qt::Key_P},
                  [this] {
                      m_docks.reveal(Area::Sources, m_panel);
                      m_panel->focusSearch();
                  }),
        newAction("&Close the dbt project", {}, [this] { m_files.newScript(); }),
    };
    for (QAction* action : std::as_const(m_whileOpen))
        action->setVisible(false);
    return Actions{newAction("Open a d&bt project…", {}, [this] { chooseAndOpen(); })} + m_whileOpen;
}

void ProjectFeature::chooseAndOpen()
{
    const QString folder = QFileDialog::getExistingDirectory(&m_window, "Open a dbt project", lastFolder());
    if (folder.isEmpty())
        return;
    rememberFolderOf(folder);
    open(folder.toStdString());
}

// What is open gives way only to a project that can be read.
void ProjectFeature::open(const std::string& path)
{
    say("Reading " + qs(path) + "…");
    m_opening.start(
        [path](const Progress&) {
            DocumentFile blank;
            linkToProject(blank.content, dbt::Project(path));
            return blank;
        },
        [this, path](const DocumentFile& blank) {
            say({});
            if (!m_files.mayDiscard())
                return;
            m_files.addToRecentFiles(path);
            m_loader.follow({});
            m_document.replaceWith(blank);
        },
        [this](const std::string& message) {
            say({});
            QMessageBox::warning(&m_window, "Cannot open", plainTip(qs(message)));
        });
}

std::optional<dbt::NodeId> ProjectFeature::currentModel() const
{
    return project() ? project()->manifest().findModel(m_document.options().dbt.model) : std::nullopt;
}

void ProjectFeature::followDocument()
{
    const std::string& manifest = m_document.options().dbt.manifest;
    const bool isOpen = !manifest.empty();
    if (isOpen && !m_panel) {
        m_panel = addPage(Area::Sources, "project", "Models", new ProjectPanel);
        m_docks[Area::Sources].keepCurrent(m_panel);
        connect(m_panel, &ProjectPanel::modelChosen, this, &ProjectFeature::goTo);
    }
    if (manifest != m_loader.path()) {
        m_checking.cancel();
        m_checkedWith.reset();
        m_loader.follow(manifest);
        m_docks.showFirstPages();
        m_docks.setNeed(&Docks::Needs::project, isOpen);
        for (QAction* action : std::as_const(m_whileOpen))
            action->setVisible(isOpen);
        m_panel->setModels({{}, "Reading…"});
        m_docks[Area::Sources].setPageTitle(m_panel, "Models");
        m_docks[Area::Sources].setPageVisible(m_panel, isOpen);
        if (isOpen)
            m_docks[Area::Sources].showPage(m_panel);
    }
    markCurrentModel();
    emit changed();
}

void ProjectFeature::markCurrentModel()
{
    const std::optional<dbt::NodeId> model = currentModel();
    if (m_panel)
        m_panel->select(model ? qs(project()->manifest()[*model].label) : QString());
}

void ProjectFeature::showLoaded()
{
    const ModelList unchecked = modelListOf(*project());
    m_docks[Area::Sources].setPageTitle(m_panel, QString("Models (%1)").arg(unchecked.entries.size()));
    // After a reload, the old list keeps its order until the new one is ready.
    if (!m_checkedWith)
        m_panel->setModels(unchecked);
    check();
    refreshDocument();
    markCurrentModel();
    emit changed();
}

void ProjectFeature::refreshDocument()
{
    const std::optional<dbt::NodeId> model = currentModel();
    const bool isOutdated =
        model && m_document.path().empty() && project()->manifest()[*model].sql != m_editor.script();
    if (isOutdated && !m_document.isModified()) {
        const int cursor = m_editor.cursorOffset();
        showModel(*model);
        m_editor.setCursorOffset(cursor);
        say("Reloaded the model, since the manifest has changed.");
        return;
    }
    if (!model && !m_document.options().dbt.model.empty())
        say("The manifest no longer has this model.");
    emit m_selection.evaluationNeeded();
}

DocumentContent ProjectFeature::sharedOptions() const
{
    DocumentContent options = m_document.options();
    options.dbt = {};
    options.connection.reset();  // An engine is asked only on Run, and only about the open model.
    return options;
}

void ProjectFeature::check()
{
    if (!project())
        return;
    m_checkedWith = sharedOptions();
    m_panel->setFootnote("Checking…");
    // One model that runs away must not keep the whole list waiting.
    constexpr double secondsForEach = 20;
    const CheckRequest request{
        .project = project(), .options = *m_checkedWith, .maxMemory = m_maxMemory, .timeLimit = secondsForEach};
    m_checking.start(
        [request](const Progress& progress) {
            const CheckResult result = checkAll(request, progress);
            ModelList models = result.files.empty() ? modelListOf(*request.project) : modelListOf(result);
            if (result.files.empty() || !result.problems.empty())
                models.footnote = models.gaps =
                    result.problems.empty() ? "The manifest has no model." : "Not checked: " + result.problems[0];
            return models;
        },
        [this](const ModelList& models) { showChecked(models); },
        [this](const std::string& message) { m_panel->setFootnote("Not checked: " + qs(message)); });
}

void ProjectFeature::showChecked(const ModelList& models)
{
    m_panel->setModels(models);
    const bool isBlank =
        m_document.options().dbt.model.empty() && m_document.path().empty() && m_editor.script().empty();
    if (isBlank && !models.entries.empty())
        goTo(qs(models.entries[0].label));
}

void ProjectFeature::goTo(const QString& label)
{
    const auto find = [&] { return project() ? project()->manifest().findModel(label.toStdString()) : std::nullopt; };
    // The project may be read anew while the question is open.
    if (find() && find() != currentModel() && m_files.mayDiscard() && find()) {
        showModel(find().value());
        const auto entry = std::ranges::find(m_panel->models(), label.toStdString(), &ModelListEntry::label);
        m_editor.setCursorOffset(entry == m_panel->models().end() ? 0 : entry->firstFinding);
    }
    markCurrentModel();
}

void ProjectFeature::showModel(dbt::NodeId model)
{
    DocumentFile file = openModel(*project(), model);
    DocumentContent content = m_document.options();
    content.script = std::move(file.content.script);
    content.dbt = file.content.dbt;
    file.content = std::move(content);
    m_document.replaceWith(std::move(file));
}

}  // namespace joinlens
