#include "views/widgets/help/shortcuts_dialog.h"

#include "views/widgets/panels/cards.h"

#include <QAction>
#include <QBoxLayout>
#include <QGridLayout>
#include <QScreen>
#include <QScrollArea>

#include <algorithm>

namespace joinlens {

namespace {

struct ShortcutLine {
    QString name;
    QString keys;

    bool operator==(const ShortcutLine&) const = default;
};

// Widgets of one kind have the same actions, which are listed once.
QList<ShortcutLine> shortcutLinesOf(const ShortcutGroup& group)
{
    QList<ShortcutLine> lines;
    for (const QAction* action : group.actions) {
        QStringList keys;
        for (const QKeySequence& sequence : action->shortcuts())
            keys << sequence.toString(QKeySequence::NativeText);
        const ShortcutLine line{action->text().remove('&').remove("…"), keys.join(" or ")};
        if (!keys.isEmpty() && !lines.contains(line))
            lines << line;
    }
    return lines;
}

QLabel* shortcutLabel(const QString& text, theme::TextStyle style, QColor color = theme::ink)
{
    auto* label = new TextLine(text, style, color);
    label->setWordWrap(false);
    return label;
}

void addShortcutLines(QGridLayout& column, const QString& title, const QList<ShortcutLine>& lines)
{
    QLabel* heading = shortcutLabel(title, theme::TextStyle::Bold);
    heading->setContentsMargins(0, 12, 0, 2);
    column.addWidget(heading, column.rowCount(), 0, 1, 2);
    for (const ShortcutLine& line : lines) {
        const int row = column.rowCount();
        column.addWidget(shortcutLabel(line.name, theme::TextStyle::Body), row, 0);
        column.addWidget(shortcutLabel(line.keys, theme::TextStyle::Body, theme::muted), row, 1);
    }
}

}  // namespace

ShortcutsDialog::ShortcutsDialog(const std::vector<ShortcutGroup>& groups, QWidget* parent) : QDialog(parent)
{
    constexpr int mostRows = 27;
    setWindowTitle("Keyboard shortcuts");
    setAttribute(Qt::WA_DeleteOnClose);
    auto* sheet = new QWidget;
    sheet->setObjectName("cards");
    auto* columns = new QHBoxLayout(sheet);
    columns->setContentsMargins(22, 6, 22, 18);
    columns->setSpacing(36);
    QGridLayout* column = nullptr;
    for (const ShortcutGroup& group : groups) {
        const QList<ShortcutLine> lines = shortcutLinesOf(group);
        if (lines.isEmpty())
            continue;
        if (!column || column->rowCount() + lines.size() > mostRows) {
            column = new QGridLayout;
            column->setAlignment(Qt::AlignTop);
            column->setHorizontalSpacing(16);
            column->setVerticalSpacing(4);
            columns->addLayout(column);
        }
        addShortcutLines(*column, group.title, lines);
    }

    auto* scrolled = new QScrollArea;
    scrolled->setWidget(sheet);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(scrolled);
    resize(sheet->size().boundedTo(screen()->availableSize() - QSize(24, 64)));
}

}  // namespace joinlens
