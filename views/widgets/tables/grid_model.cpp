#include "views/widgets/tables/grid_model.h"

#include "model/base/text.h"
#include "views/pictures/theme.h"

namespace joinlens {

void GridModel::setGrid(SharedGrid grid, SharedRows order)
{
    // With the same shape, the view keeps its place and its current cell.
    const bool sameShape = grid && m_grid && std::ssize(grid->columns()) == columnCount()
                           && (order ? order->size() : grid->size()) == static_cast<std::size_t>(rowCount());
    if (!sameShape)
        beginResetModel();
    m_grid = std::move(grid);
    m_order = std::move(order);
    if (!sameShape) {
        endResetModel();
    } else if (columnCount() > 0) {
        emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
        if (rowCount() > 0)
            emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    }
}

int GridModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() || !m_grid ? 0 : static_cast<int>(m_order ? m_order->size() : m_grid->size());
}

int GridModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() || !m_grid ? 0 : static_cast<int>(m_grid->columns().size());
}

QVariant GridModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()
        || !contains(std::array<int, 5>{Qt::DisplayRole, Qt::EditRole, Qt::ToolTipRole, CellKindRole, ToneRole}, role))
        return {};
    const std::size_t row = gridRow(index.row());
    if (role == ToneRole)
        return static_cast<int>(m_grid->tone(row));
    const GridColumn& column = m_grid->columns()[index.column()];
    const Cell cell = m_grid->cell(row, index.column());
    const ValueView value = cell.value.view();
    if (role == CellKindRole) {
        const CellKind null = cell.padded ? CellKind::PaddedNull : CellKind::StoredNull;
        return static_cast<int>(value.isNull() ? null : (column.remark ? CellKind::Remark : CellKind::Value));
    }
    if (value.isNull() && role == Qt::ToolTipRole)
        return cell.padded ? "Padded: an outer join found no partner" : "NULL in the data";
    const std::string text = displayText(value, column.type);
    const bool looksNull = value.isText() && !column.remark && (text.empty() || equalsIgnoringCase(text, "NULL"));
    if (role == Qt::EditRole)
        return qs(looksNull ? "'" + text + "'" : text);
    if (role == Qt::ToolTipRole)
        return text.size() > 30 ? plainTip(qs(shortened(text, 2000))) : QVariant();
    return qs(looksNull ? "'" + text + "'" : withHiddenShown(shortened(text, 200)));
}

QVariant GridModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section >= columnCount())
        return {};
    const GridColumn& column = m_grid->columns()[section];
    if (role == Qt::ToolTipRole)
        return plainTip(qs(column.name + (column.remark ? "" : " " + typeName(column.type))));
    return role == Qt::DisplayRole ? qs(column.name) : QVariant();
}

Qt::ItemFlags GridModel::flags(const QModelIndex& index) const
{
    return QAbstractTableModel::flags(index) | (m_editable && index.isValid() ? Qt::ItemIsEditable : Qt::NoItemFlags);
}

// The edit goes into the script, and comes back as a new grid.
bool GridModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (m_editable && index.isValid() && role == Qt::EditRole && value != data(index, role))
        emit editRequested({TableEdit::Kind::SetCell,
                            {},
                            gridRow(index.row()),
                            m_grid->columns()[index.column()].name,
                            value.toString().toStdString()});
    return false;
}

}  // namespace joinlens
