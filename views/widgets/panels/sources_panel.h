#pragma once

#include "model/project/table_edits.h"
#include "views/widgets/look.h"

#include <QScrollArea>

class QBoxLayout;
class QLineEdit;

namespace joinlens {

class FileNotes;
class SchemaTree;
class SourceSection;
class TextLine;

/// Each table, where its rows come from, and the rows. Small tables can be edited here.
class SourcesPanel : public QScrollArea {
    Q_OBJECT

public:
    SourcesPanel();

    void setReport(const std::shared_ptr<const Report>& report);
    /// The names of the tables whose rows are wanted: those that are unfolded, and the last two that were to be joined.
    std::vector<std::string> openTables() const;

    SchemaTree& schema() const { return *m_schema; }

    /// Whether the next report's tables all start out unfolded, or all folded.
    void setUnfolded(bool unfolded) { m_unfolding = unfolded; }

signals:
    void locateRequested(const std::string& path);
    void noticesRequested();
    void rowsNeeded();
    void suggestionsRequested(const std::string& first, const std::string& second);
    void editRequested(const joinlens::TableEdit& edit);
    void rowActivated(const joinlens::GridRow& row, bool insist);
    void optionsRequested(const std::string& path);
    void removalRequested(const std::string& path);

private:
    void applySearch();

    std::optional<bool> m_unfolding;
    std::vector<std::string> m_compared;
    SchemaTree* m_schema;
    QLineEdit* m_search;
    QBoxLayout* m_column;
    FileNotes* m_notes;
    TextLine* m_hint = nullptr;
    std::vector<SourceSection*> m_sections;
};

}  // namespace joinlens
