#include "views/panels/sources_panel.h"

#include "model/base/text.h"
#include "model/data/data_files.h"
#include "views/panels/cards.h"
#include "views/tables/grid_view.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

namespace joinlens {

/// One table. It lives on from report to report, so that it stays unfolded and keeps its place.
class SourceSection : public QWidget {
public:
    explicit SourceSection(SourcesPanel& panel)
        : m_panel(panel), m_title(new QToolButton), m_origin(new ElidedLabel(theme::TextStyle::Body)),
          m_more(new QToolButton)
    {
        m_title->setObjectName("source");
        m_more->setText("⋯");
        m_more->setObjectName("tight");
        m_more->setAccessibleName("File options");
        m_more->setPopupMode(QToolButton::InstantPopup);
        m_more->setMenu(new QMenu(m_more));
        m_options = m_more->menu()->addAction("Preview and options…", this,
                                              [this] { emit m_panel.optionsRequested(m_source.path); });
        m_more->menu()->addAction("Remove this file", this, [this] { emit m_panel.removalRequested(m_source.path); });
        auto* row = new QHBoxLayout;
        row->setSpacing(0);
        row->addWidget(m_title);
        row->addWidget(m_origin, 1);
        row->addWidget(m_more);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(2);
        column->addLayout(row);
        connect(m_title, &QToolButton::clicked, this, [this] {
            m_open = !m_open;
            refresh();
            if (m_open && !m_source.rows)
                emit m_panel.rowsNeeded();
        });
    }

    void setSource(std::shared_ptr<const Report> report, const SourceReport& source, std::optional<bool> open)
    {
        const std::string name = report->script->catalog[source.table].name;
        m_open = open.value_or(m_open && name == m_name);
        m_name = name;
        m_report = std::move(report);
        m_source = source;
        refresh();
    }

    const std::string& name() const { return m_name; }
    bool isOpen() const { return m_open; }

private:
    void refresh()
    {
        m_title->setText((m_open ? "▾ " : "▸ ") + qs(shortened(m_name, 32)).replace('&', "&&"));
        m_origin->setText(
            qs((m_source.size ? counted(*m_source.size, "row") + " · " : "") + originText(*m_report, m_source)));
        m_origin->setToolTip(plainTip(qs(m_source.path)));
        m_more->setVisible(m_source.origin == SourceOrigin::File);
        m_options->setVisible(!m_source.fromDatabase);
        if (m_open && !m_grid)
            makeGrid();
        if (!m_grid)
            return;
        m_grid->setVisible(m_open);
        m_grid->setEditable(isEditable(*m_report, m_source));
        m_grid->setGrid(m_open && m_source.rows ? gridOf(m_report->script->catalog[m_source.table], m_source.rows)
                                                : nullptr);
        m_grid->fitHeightToRows(7);
    }

    void makeGrid()
    {
        m_grid = new GridView(m_name);
        m_grid->setPlaceholder("Reading…");
        m_grid->setContentsMargins(16, 0, 6, 4);
        layout()->addWidget(m_grid);
        connect(m_grid, &GridView::rowActivated, this,
                [this](std::size_t row, bool insist) { emit m_panel.rowActivated(m_source.table, row, insist); });
        connect(m_grid, &GridView::editRequested, this, [this](TableEdit edit) {
            edit.table = m_source.table;
            emit m_panel.editRequested(edit);
        });
    }

    SourcesPanel& m_panel;
    QToolButton* m_title;
    ElidedLabel* m_origin;
    QToolButton* m_more;
    QAction* m_options;
    GridView* m_grid = nullptr;
    std::shared_ptr<const Report> m_report;
    SourceReport m_source;
    std::string m_name;
    bool m_open = false;
};

SourcesPanel::SourcesPanel()
{
    auto* content = new QWidget;
    content->setObjectName("cards");
    m_column = new QVBoxLayout(content);
    m_column->setContentsMargins(10, 8, 6, 8);
    m_column->setSpacing(2);
    m_column->addStretch();
    setWidget(content);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void SourcesPanel::setReport(const std::shared_ptr<const Report>& report)
{
    constexpr std::size_t mostShown = 500;
    const std::size_t count = std::min(report->sources.size(), mostShown);
    for (; m_sections.size() > count; m_sections.pop_back()) {
        m_sections.back()->hide();
        m_sections.back()->deleteLater();
    }
    while (m_sections.size() < count)
        m_column->insertWidget(m_column->count() - 1, m_sections.emplace_back(new SourceSection(*this)));
    for (std::size_t i = 0; i < count; ++i)
        m_sections[i]->setSource(report, report->sources[i], m_unfolding);
    m_unfolding.reset();
    showProblems(*report);
}

void SourcesPanel::showProblems(const Report& report)
{
    if (m_problems) {
        m_problems->hide();
        m_problems->deleteLater();
    }
    m_problems = new QWidget;
    auto* column = new QVBoxLayout(m_problems);
    column->setContentsMargins(4, 0, 8, 0);
    for (const FileProblem& problem : report.fileProblems) {
        if (problem.model)
            continue;
        column->addWidget(
            new TextLine(breakable(problem.message), theme::TextStyle::Body, theme::colorsOf(Tone::Bad).text));
        auto* row = new QHBoxLayout;
        const bool unusable = !QFileInfo::exists(qs(problem.path)) || fileSuffix(problem.path) == "json";
        for (const auto& [text, signal] :
             {unusable
                  ? std::pair<const char*, decltype(&SourcesPanel::locateRequested)>{"Locate…",
                                                                                     &SourcesPanel::locateRequested}
                  : std::pair{"Preview and options…", &SourcesPanel::optionsRequested},
              {"Remove", &SourcesPanel::removalRequested}}) {
            auto* button = new QPushButton(text);
            connect(button, &QPushButton::clicked, this,
                    [this, emitter = signal, path = problem.path] { (this->*emitter)(path); });
            row->addWidget(button);
        }
        row->addStretch();
        column->addLayout(row);
    }
    if (report.sources.empty() && column->count() == 0)
        column->addWidget(new TextLine(
            "Drop CSV, xlsx or SQLite files on this window, or write CREATE TABLE and INSERT in the editor.",
            theme::TextStyle::Body, theme::muted));
    if (report.sources.size() > m_sections.size())
        column->addWidget(new TextLine(qs("The first " + counted(m_sections.size(), "table") + " are listed."),
                                       theme::TextStyle::Body, theme::muted));
    m_column->insertWidget(0, m_problems);
}

std::vector<std::string> SourcesPanel::openTables() const
{
    std::vector<std::string> names;
    for (const SourceSection* section : m_sections) {
        if (section->isOpen())
            names.push_back(section->name());
    }
    return names;
}

}  // namespace joinlens
