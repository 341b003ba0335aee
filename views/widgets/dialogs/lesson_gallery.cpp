#include "views/widgets/dialogs/lesson_gallery.h"

#include "model/project/lesson_progress.h"
#include "views/pictures/picture.h"
#include "views/widgets/look.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QListWidget>
#include <QPainter>
#include <QPushButton>
#include <QStyledItemDelegate>

namespace joinlens {

namespace {

constexpr QSize tileSize(252, 196);
constexpr QSize thumbnailSize(228, 104);

constexpr int standingRole = Qt::AccessibleDescriptionRole;

// A join that is too long for one line breaks before its condition.
QStringList partsOfQueryLine(const QString& line, double width)
{
    const QStringList parts = wrapped(line, TextStyle::SmallMono, width, 2);
    const qsizetype condition = line.indexOf(" ON ");
    if (parts.size() < 2 || condition < 0 || textWidth(line.left(condition), TextStyle::SmallMono) > width)
        return parts;
    return {line.left(condition), elided(line.mid(condition + 1), TextStyle::SmallMono, width)};
}

// Any picture of what the query does would answer the lesson's question.
void drawOpeningQuery(Picture& tile, const QRectF& area, const Lesson& lesson)
{
    constexpr double lineHeight = 15;
    constexpr qsizetype mostLines = 6;
    const auto asks = std::ranges::find_if(lesson.steps, [](const LessonStep& step) { return !step.choices.empty(); });
    QStringList lines;
    const LessonStep& shown = asks == lesson.steps.end() ? lesson.steps.front() : *asks;
    for (const QString& line : qs(shown.query).split('\n')) {
        const QStringList parts = partsOfQueryLine(line, area.width() - 26);
        for (qsizetype i = 0; i < parts.size() && lines.size() < mostLines; ++i)
            lines << (i == 0 ? "" : "  ") + parts[i];
    }
    tile.box(area, 5, theme::chrome);
    QPointF at(area.left() + 7, area.center().y() - lineHeight * static_cast<double>(lines.size() + 1) / 2);
    for (const QString& line : lines)
        tile.text(at += QPointF(0, lineHeight), line, TextStyle::SmallMono,
                  line.contains("JOIN") ? theme::accent : theme::muted);
}

QString standingIn(const Lesson& lesson)
{
    const LessonProgress progress = rememberedProgress(lesson);
    if (progress.isComplete(lesson))
        return "done";
    return progress.isBegun() ? QString("step %1 of %2").arg(progress.step + 1).arg(lesson.steps.size()) : "";
}

class TileDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return tileSize;
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Lesson& lesson = *lessons().at(index.row());
        const bool active = (option.state & (QStyle::State_Selected | QStyle::State_MouseOver)) != 0;
        const QRectF rect = QRectF(option.rect).adjusted(5, 5, -5, -5);
        const double room = rect.width() - 20;
        Picture tile;
        tile.dark = theme::look().dark;
        tile.box(rect, 8, theme::paper, {active ? theme::accent : theme::rule, active ? 2.0 : 1.0});
        QPointF at(rect.left() + 10, rect.top() + thumbnailSize.height() + 17);
        tile.text(at, QString("%1 · %2").arg(index.row() + 1).arg(qs(lesson.group)), TextStyle::Small, theme::accent);
        tile.text(at += QPointF(0, 17), elided(qs(lesson.title), TextStyle::Bold, room), TextStyle::Bold, theme::ink);
        at.ry() += 3;
        for (const QString& line : wrapped(qs(lesson.summary), TextStyle::Small, room, 2))
            tile.text(at += QPointF(0, 14), line, TextStyle::Small, theme::muted);
        drawOpeningQuery(tile, {rect.topLeft() + QPointF(7, 6), thumbnailSize - QSize(0, 4)}, lesson);
        if (const QString standing = index.data(standingRole).toString(); !standing.isEmpty())
            tile.pill({rect.right() - 7 - pillWidth(standing), rect.top() + thumbnailSize.height() + 15}, standing,
                      standing == "done" ? Tone::Good : Tone::Info);
        painter->save();
        tile.paint(*painter, option.rect);
        painter->restore();
    }
};

}  // namespace

LessonGallery::LessonGallery(QWidget* parent) : QDialog(parent), m_list(new QListWidget)
{
    setWindowTitle("Lessons");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(4 * tileSize.width() + 48, 680);
    m_list->setAccessibleName("Lessons");
    m_list->setViewMode(QListView::IconMode);
    m_list->setResizeMode(QListView::Adjust);
    m_list->setMovement(QListView::Static);
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setMouseTracking(true);
    m_list->setItemDelegate(new TileDelegate(m_list));
    for (const std::shared_ptr<const Lesson>& lesson : lessons()) {
        auto* item = new QListWidgetItem(qs(lesson->title), m_list);
        item->setData(standingRole, standingIn(*lesson));
    }
    m_list->setCurrentRow(0);
    auto* own = new QPushButton("&Open a lesson file…");
    own->setAutoDefault(false);
    auto* column = new QVBoxLayout(this);
    column->addWidget(m_list);
    auto* closeButton = new QPushButton("Close");
    closeButton->setAutoDefault(false);
    connect(closeButton, &QPushButton::clicked, this, &QDialog::reject);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(own);
    buttons->addStretch();
    buttons->addWidget(closeButton);
    column->addLayout(buttons);
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
        connect(m_list, signal, this,
                [this](QListWidgetItem* item) { choose(lessons().at(m_list->row(item))->source); });
    connect(own, &QPushButton::clicked, this, [this] {
        choose(QFileDialog::getOpenFileName(this, "Open a lesson", {}, "Lessons (*.lesson)").toStdString());
    });
}

void LessonGallery::choose(const std::string& source)
{
    if (source.empty() || isHidden())
        return;
    hide();
    emit lessonChosen(source);
    accept();
}

}  // namespace joinlens
