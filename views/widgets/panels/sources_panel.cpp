#include "views/widgets/panels/sources_panel.h"

#include "model/base/text.h"
#include "model/project/server_words.h"
#include "model/run/column_values.h"
#include "views/widgets/latest_task.h"
#include "views/widgets/panels/cards.h"
#include "views/widgets/panels/file_notes.h"
#include "views/widgets/panels/schema_tree.h"
#include "views/widgets/tables/grid_view.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>
#include <fmt/core.h>

namespace joinlens {

namespace {

std::string profileText(const Grid& grid, const Progress& progress)
{
    std::vector<std::string> lines;
    for (const ColumnProfile& profile : profileOf(grid, progress)) {
        const bool unique = profile.distinct + profile.nulls == grid.size() && profile.distinct > 1;
        lines.push_back(fmt::format("{}: {} distinct{}, {} NULL", shortened(grid.columns()[lines.size()].name, 30),
                                    withThousands(profile.distinct), unique ? " (unique)" : "",
                                    withThousands(profile.nulls)));
    }
    return joined(lines, "\n");
}

}  // namespace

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
        m_more->setAccessibleName("Joins and file options");
        m_more->setPopupMode(QToolButton::InstantPopup);
        m_more->setMenu(new QMenu(m_more));
        QMenu* partners = m_more->menu()->addMenu("How does it join…");
        connect(partners, &QMenu::aboutToShow, this, [this, partners] { listPartners(*partners); });
        m_options = m_more->menu()->addAction("Preview and options…", this,
                                              [this] { emit m_panel.optionsRequested(m_source.path); });
        m_removal = m_more->menu()->addAction("Remove this file", this,
                                              [this] { emit m_panel.removalRequested(m_source.path); });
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
    /// By its own name or a column's.
    bool isFoundBy(const QString& text) const
    {
        const auto hasIt = [&text](const TableColumn& column) {
            return qs(column.name).contains(text, Qt::CaseInsensitive);
        };
        return qs(m_name).contains(text, Qt::CaseInsensitive)
               || std::ranges::any_of(m_report->script->catalog[m_source.table].columns, hasIt);
    }

private:
    void listPartners(QMenu& menu)
    {
        constexpr qsizetype mostListed = 200;
        menu.clear();
        for (const SourceReport& other : m_report->sources) {
            const std::string& name = m_report->script->catalog[other.table].name;
            if (other.table != m_source.table && menu.actions().size() < mostListed)
                menu.addAction(qs(name).replace('&', "&&"), this,
                               [this, name] { emit m_panel.suggestionsRequested(m_name, name); });
        }
        if (menu.isEmpty())
            menu.addAction("There is no other table")->setEnabled(false);
    }

    void showProfile()
    {
        m_profiling.cancel();
        m_profile->setVisible(m_open && m_source.rows && !m_source.rows.grid->isRemote()
                              && m_source.origin != SourceOrigin::Generated);
        if (m_profile->isHidden())
            return;
        m_profiling.start(
            [grid = m_source.rows.grid](const Progress& progress) { return profileText(*grid, progress); },
            [this](const std::string& text) { m_profile->setText(qs(text)); });
    }
    void refresh()
    {
        m_title->setText((m_open ? "▾ " : "▸ ") + qs(shortened(m_name, 32)).replace('&', "&&"));
        m_origin->setText(
            qs((m_source.size ? counted(*m_source.size, "row") + " · " : "") + originText(*m_report, m_source)));
        m_origin->setToolTip(plainTip(qs(m_source.path)));
        m_more->setVisible(m_open || !m_source.path.empty());
        m_removal->setVisible(!m_source.path.empty() && !m_source.ofProject);
        m_options->setVisible(m_source.hasOptions);
        if (m_open && !m_grid)
            makeGrid();
        if (!m_grid)
            return;
        m_grid->setVisible(m_open);
        m_grid->setEditable(m_source.editable != nullptr);
        m_grid->setListing(m_open ? m_source.rows : Listing());
        m_grid->fitHeightToRows(7);
        showProfile();
    }

    void makeGrid()
    {
        m_grid = new GridView(m_name);
        m_grid->setPlaceholder("Reading…");
        m_grid->setContentsMargins(16, 0, 6, 4);
        layout()->addWidget(m_grid);
        m_profile = new TextLine({}, theme::TextStyle::Small, theme::muted);
        m_profile->setObjectName("profile");
        m_profile->setContentsMargins(26, 0, 6, 6);
        layout()->addWidget(m_profile);
        connect(m_grid, &GridView::rowActivated, &m_panel, &SourcesPanel::rowActivated);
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
    QAction* m_removal;
    TextLine* m_profile = nullptr;
    LatestTask m_profiling;
    GridView* m_grid = nullptr;
    std::shared_ptr<const Report> m_report;
    SourceReport m_source;
    std::string m_name;
    bool m_open = false;
};

SourcesPanel::SourcesPanel() : m_schema(new SchemaTree), m_search(new QLineEdit), m_notes(new FileNotes)
{
    auto* content = new QWidget;
    content->setObjectName("cards");
    m_column = new QVBoxLayout(content);
    m_column->setContentsMargins(10, 8, 6, 8);
    m_column->setSpacing(2);
    m_search->setPlaceholderText("Find a table or a column");
    m_search->setAccessibleName(m_search->placeholderText());
    m_search->setClearButtonEnabled(true);
    m_search->hide();
    m_column->addWidget(m_schema, 1);
    m_column->addWidget(m_search);
    connect(m_search, &QLineEdit::textChanged, this, &SourcesPanel::applySearch);
    connect(this, &SourcesPanel::suggestionsRequested, this,
            [this](const std::string& first, const std::string& second) {
                m_compared = {first, second};
            });
    m_column->addWidget(m_notes);
    m_column->addStretch();
    connect(m_notes, &FileNotes::noticesRequested, this, &SourcesPanel::noticesRequested);
    connect(m_notes, &FileNotes::locateRequested, this, &SourcesPanel::locateRequested);
    connect(m_notes, &FileNotes::optionsRequested, this, &SourcesPanel::optionsRequested);
    connect(m_notes, &FileNotes::removalRequested, this, &SourcesPanel::removalRequested);
    setWidget(content);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void SourcesPanel::setReport(const std::shared_ptr<const Report>& report)
{
    constexpr std::size_t mostShown = 500;
    const bool hasSchema = report->server && !isOfDataFiles(report->server->address);
    std::vector<const SourceReport*> sources;
    for (const SourceReport& source : report->sources) {
        if (!hasSchema || source.origin != SourceOrigin::Server || !source.path.empty())
            sources.push_back(&source);
    }
    const std::size_t count = std::min(sources.size(), mostShown);
    for (; m_sections.size() > count; m_sections.pop_back()) {
        m_sections.back()->hide();
        m_sections.back()->deleteLater();
    }
    while (m_sections.size() < count)
        m_column->insertWidget(m_column->count() - 1, m_sections.emplace_back(new SourceSection(*this)));
    for (std::size_t i = 0; i < count; ++i)
        m_sections[i]->setSource(report, *sources[i], m_unfolding);
    m_unfolding.reset();
    constexpr std::size_t fewTables = 4;
    m_search->setVisible(count > fewTables || !m_search->text().isEmpty());
    applySearch();
    m_notes->setReport(*report);
    QString hint;
    if (sources.empty() && !hasSchema && m_notes->isHidden())
        hint = "Drop CSV, xlsx, SQLite or dump files on this window, or write CREATE TABLE and INSERT in the editor.";
    else if (sources.size() > count)
        hint = qs("The first " + counted(count, "table") + " are listed.");
    delete m_hint;
    m_hint = hint.isEmpty() ? nullptr : new TextLine(hint, theme::TextStyle::Body, theme::muted);
    if (m_hint)
        m_column->insertWidget(0, m_hint);
}

void SourcesPanel::applySearch()
{
    for (SourceSection* section : m_sections)
        section->setVisible(section->isFoundBy(m_search->text().trimmed()));
}

std::vector<std::string> SourcesPanel::openTables() const
{
    std::vector<std::string> names = m_compared;
    for (const SourceSection* section : m_sections) {
        if (section->isOpen())
            names.push_back(section->name());
    }
    return names;
}

}  // namespace joinlens
