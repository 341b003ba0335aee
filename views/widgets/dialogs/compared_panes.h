#pragma once

#include "model/present/tree.h"
#include "model/session/comparisons.h"
#include "views/widgets/panels/tabbed_panel.h"

#include <array>
#include <map>
#include <memory>

class QLabel;

namespace joinlens {

class GridView;
class PictureView;

using SharedComparison = std::shared_ptr<const ScriptComparison>;

/// Two widgets of one width, with a line between them.
QWidget* sideBySide(QWidget* first, QWidget* second);

/// The tree of one of two queries, with the place at which they part.
class ComparedTreeView : public QWidget {
    Q_OBJECT

public:
    explicit ComparedTreeView(std::size_t side);

    void setComparison(SharedComparison compared);
    void setStale();

signals:
    void placeChosen(joinlens::SourceRange range);

private:
    void draw();

    std::size_t m_side;
    PictureView* m_view;
    SharedComparison m_compared;
    std::map<std::string, bool> m_opened;  // As `TreeOptions` has them.
    Tree m_tree;
    bool m_stale = false;
};

/// Both results on the user's data, and the rows in which they differ.
class ComparedResults : public TabbedPanel {
    Q_OBJECT

public:
    ComparedResults();

    void setData(const DataComparison& data);
    /// The text takes the place of the rows and of their counts.
    void setWaiting(const QString& text);

private:
    std::array<GridView*, 2> m_results{};
    std::array<QLabel*, 2> m_titles{};
    QWidget* m_both = nullptr;
    GridView* m_differences;
    bool m_isAligned = false;
};

}  // namespace joinlens
