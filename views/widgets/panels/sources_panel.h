#pragma once

#include "model/project/table_edits.h"
#include "views/widgets/look.h"

#include <QScrollArea>

class QBoxLayout;

namespace joinlens {

class FileNotes;
class SourceSection;
class TextLine;

/// Each table, where its rows come from, and the rows. Small tables can be edited here.
class SourcesPanel : public QScrollArea {
    Q_OBJECT

public:
    SourcesPanel();

    void setReport(const std::shared_ptr<const Report>& report);
    /// The names of the tables that are unfolded.
    std::vector<std::string> openTables() const;

    /// Whether the next report's tables all start out unfolded, or all folded.
    void setUnfolded(bool unfolded) { m_unfolding = unfolded; }

signals:
    void locateRequested(const std::string& path);
    void noticesRequested();
    void rowsNeeded();
    void editRequested(const joinlens::TableEdit& edit);
    void rowActivated(const joinlens::GridRow& row, bool insist);
    void optionsRequested(const std::string& path);
    void removalRequested(const std::string& path);

private:
    std::optional<bool> m_unfolding;
    QBoxLayout* m_column;
    FileNotes* m_notes;
    TextLine* m_hint = nullptr;
    std::vector<SourceSection*> m_sections;
};

}  // namespace joinlens
