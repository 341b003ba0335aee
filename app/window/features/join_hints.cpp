#include "app/window/features/join_hints.h"

#include "model/session/join_hints.h"
#include "views/widgets/dialogs/suggestions_dialog.h"
#include "views/widgets/panels/schema_tree.h"
#include "views/widgets/panels/sources_panel.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens {

JoinHintsFeature::JoinHintsFeature(const Workbench& bench, SourcesPanel& sources) : Feature(bench)
{
    connect(&m_editor, &SqlEditor::conditionWanted, this, [this](int offset) {
        m_offset = offset;
        answer();
    });
    const auto want = [this](const std::string& first, const std::string& second) {
        m_tables = {first, second};
        emit m_selection.evaluationNeeded();
    };
    connect(&sources, &SourcesPanel::suggestionsRequested, this, want);
    connect(&sources.schema(), &SchemaTree::suggestionsRequested, this, want);
    connect(&m_selection, &Selection::reportShown, this, &JoinHintsFeature::answer);
    connect(&m_selection, &Selection::workedOut, this, &JoinHintsFeature::answer);
}

void JoinHintsFeature::answer()
{
    const SharedReport report = m_selection.currentReport();
    if (!report || !m_selection.hasSources())
        return;
    if (m_selection.withholdsAnswers()) {
        m_offset.reset();
        if (std::exchange(m_tables, {}))
            say("Suggestions come back once you have answered the lesson.");
        return;
    }
    if (const std::optional<int> offset = std::exchange(m_offset, {}); offset == m_editor.cursorOffset())
        complete(report, m_editor.cursorOffset());
    if (const auto tables = std::exchange(m_tables, {}))
        suggest(report, *tables);
}

void JoinHintsFeature::complete(const SharedReport& report, int offset)
{
    m_task.start([report, offset](const Progress& progress) { return suggestionsAt(*report, offset, progress); },
                 [this, report, offset](const std::vector<Suggestion>& suggestions) {
                     std::vector<std::pair<std::string, std::string>> conditions;
                     for (const Suggestion& suggestion : suggestions)
                         conditions.emplace_back(suggestion.condition, suggestion.reason);
                     if (m_editor.cursorOffset() == offset && m_editor.script() == *report->script->text)
                         m_editor.offerConditions(conditions);
                 });
}

void JoinHintsFeature::suggest(const SharedReport& report, const std::pair<std::string, std::string>& tables)
{
    const Catalog& catalog = report->script->catalog;
    const auto nameOf = [&catalog](const SourceReport& source) { return catalog[source.table].name; };
    const auto first = std::ranges::find(report->sources, tables.first, nameOf);
    const auto second = std::ranges::find(report->sources, tables.second, nameOf);
    if (first == report->sources.end() || second == report->sources.end())
        return;
    const auto sqlOf = [&](TableId id) {
        return spellQualifiedName(catalog[id].database, catalog[id].name, report->script->dialect);
    };
    const std::string start =
        fmt::format("SELECT *\nFROM {}\nJOIN {}\n  ON ", sqlOf(first->table), sqlOf(second->table));
    auto* dialog = new SuggestionsDialog(qs("How " + tables.first + " joins " + tables.second), &m_window);
    connect(dialog, &SuggestionsDialog::chosen, this, [this, start](const std::string& condition) {
        const std::string_view script = m_editor.script();
        const auto end = static_cast<int>(script.size());
        const std::string_view written = trimmed(script);
        std::string gap = written.empty() ? "" : "\n";
        gap += written.empty() || written.ends_with(';') ? "" : ";\n";
        m_editor.applyEdits({{{end, end}, gap + start + condition + ";\n"}});
        m_editor.setCursorOffset(static_cast<int>(m_editor.script().size()));
    });
    dialog->load([report, a = first->table, b = second->table](const Progress& progress) {
        return suggestionsFor(*report, a, b, progress);
    });
    dialog->open();
}

}  // namespace joinlens
