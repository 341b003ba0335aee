#pragma once

#include "model/present/grid.h"
#include "model/project/table_edits.h"

#include <QAbstractTableModel>

namespace joinlens {

/// A grid for Qt's views. Cells are worked out only as they come into sight.
class GridModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Role { CellKindRole = Qt::UserRole, ToneRole };
    enum class CellKind { Value, Remark, StoredNull, PaddedNull };

    using QAbstractTableModel::QAbstractTableModel;

    /// `order` lists the rows to show; null shows them all.
    void setGrid(SharedGrid grid, SharedRows order = {});
    const SharedGrid& grid() const { return m_grid; }
    const SharedRows& order() const { return m_order; }
    std::size_t gridRow(int row) const { return m_order ? (*m_order)[row] : row; }
    void setEditable(bool editable) { m_editable = editable; }
    bool isEditable() const { return m_editable; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void editRequested(const joinlens::TableEdit& edit);

private:
    SharedGrid m_grid;
    SharedRows m_order;
    bool m_editable = false;
};

}  // namespace joinlens
