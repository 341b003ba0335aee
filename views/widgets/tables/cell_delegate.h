#pragma once

#include <QStyledItemDelegate>

namespace joinlens {

/// Tints a row by its origin. A stored NULL is a solid grey tag; a padded one is a dashed outline with nothing behind
/// it.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

}  // namespace joinlens
