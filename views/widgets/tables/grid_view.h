#pragma once

#include "views/widgets/latest_task.h"
#include "views/widgets/tables/grid_model.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QTableView;

namespace joinlens {

/// A grid that sorts, filters, copies and saves as CSV, all off the UI thread.
class GridView : public QWidget {
    Q_OBJECT

public:
    /// The name is offered for a saved file.
    explicit GridView(const std::string& name, QWidget* parent = nullptr);

    /// The sort order and the filter stay if the columns do.
    void setGrid(SharedGrid grid);
    const SharedGrid& grid() const { return m_grid; }
    GridModel& model() { return *m_model; }
    void setPlaceholder(const QString& text);
    void setEditable(bool editable);
    /// Also lets rows be moved up and down.
    void makeReorderable();
    void fitHeightToRows(int mostRows);

    void toggleFilter();
    void copySelection();
    void chooseFileAndSave();
    void saveAs(const QString& path);

signals:
    /// `insist` is set if the user asked for a trace, and did not merely pick the row.
    void rowActivated(std::size_t row, bool insist);
    void editRequested(const joinlens::TableEdit& edit);

protected:
    void changeEvent(QEvent* event) override;

private:
    void createActions();
    QAction* addTableAction(const QString& text, const QKeySequence& keys, const std::function<void()>& action);
    void editCurrentRow(TableEdit::Kind kind);
    void cycleSort(int column);
    void arrange();
    void sizeColumns();
    void activateCurrent(bool insist);

    QString m_name;
    SharedGrid m_grid;
    GridModel* m_model;
    QTableView* m_table;
    QLineEdit* m_filter;
    QLabel* m_placeholder;
    QList<QAction*> m_editActions;
    std::optional<std::size_t> m_sortColumn;
    bool m_descending = false;
    LatestTask m_arranging;
    LatestTask m_copying;
    LatestTask m_saving;
};

}  // namespace joinlens
