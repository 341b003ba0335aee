#pragma once

#include "model/present/join_list.h"

#include <QTreeWidget>

#include <optional>
#include <vector>

namespace joinlens {

/// Every join under its CTE. A click on a heading of figures sorts by it, largest first.
class JoinsPanel : public QTreeWidget {
    Q_OBJECT

public:
    JoinsPanel();

    /// Those that an engine has yet to count say so, since a blank stands for no loss.
    void setJoins(std::vector<JoinListEntry> joins, std::vector<JoinId> uncounted = {});
    void select(std::optional<JoinId> join);

signals:
    void joinChosen(joinlens::JoinId join);

private:
    enum Column { Title, Lost, Repeated, Findings };

    void fill();
    void addRow(QTreeWidgetItem* parent, const JoinListEntry& entry);

    std::vector<JoinListEntry> m_joins;
    std::vector<JoinId> m_uncounted;
    std::optional<JoinId> m_selected;
    int m_order = Title;
};

}  // namespace joinlens
