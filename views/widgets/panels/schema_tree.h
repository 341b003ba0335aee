#pragma once

#include "model/session/report.h"

#include <QWidget>

#include <map>
#include <memory>
#include <optional>
#include <vector>

class QLineEdit;
class QTreeWidget;
class QTreeWidgetItem;

namespace joinlens {

/// Null unless the report has looked it up.
const SourceReport* sourceOf(const Report& report, const ListedTable& table);

/// A connection's schemas and tables, under a field that finds them. A table's columns come when it is unfolded.
class SchemaTree : public QWidget {
    Q_OBJECT

public:
    SchemaTree();

    /// It is hidden unless the report has a connection with tables of its own.
    void setReport(SharedReport report);
    /// Those that are to be looked up: the unfolded ones, and the last two that were to be joined.
    std::vector<ListedTable> wantedTables() const;
    void fill();

signals:
    void lookupNeeded();
    void rowsRequested(const joinlens::ListedTable& table);
    void suggestionsRequested(const std::string& first, const std::string& second);

private:
    enum Column { Name, Facts };

    const ListedTable* tableOf(const QTreeWidgetItem* item) const;
    void describeAll();
    void describe(QTreeWidgetItem& item);
    void setUnfolded(QTreeWidgetItem& item, bool unfolded);
    void activate(QTreeWidgetItem* item);
    void showMenu(QPoint position);

    QLineEdit* m_search;
    QTreeWidget* m_tree;
    SharedReport m_report;
    std::optional<Address> m_address;
    std::shared_ptr<const std::vector<ListedTable>> m_tables;      // They stay when the connection is lost.
    std::map<std::string, std::vector<QTreeWidgetItem*>> m_items;  // By the tables' names.
    std::vector<QTreeWidgetItem*> m_described;
    std::vector<ListedTable> m_unfolded;
    std::vector<ListedTable> m_compared;
};

}  // namespace joinlens
