#include "views/widgets/dialogs/lesson_gallery.h"

#include "model/project/lesson.h"
#include "model/session/session.h"
#include "views/export/picture_files.h"
#include "views/export/sheet.h"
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

QImage thumbnailOf(const Lesson& lesson, bool dark, const Progress& progress)
{
    const LessonStep& first = lesson.steps.front();
    const SharedReport report =
        reportOn({.content = lesson.contentFor(first.query), .mainAnswer = MainAnswer::Engine}, progress);
    const PictureKind* kind = first.show.empty() ? pictureKinds().front() : pictureNamed(first.show);
    Picture picture = diagramOf(subjectOf(report, report->queries.back()), *kind, DataValues::Shown, progress);
    picture.dark = dark;
    return imageOf(picture, 0.75).scaled(thumbnailSize * 2, Qt::KeepAspectRatio, Qt::SmoothTransformation);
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
        painter->save();
        tile.paint(*painter, option.rect);
        const auto image = index.data(Qt::UserRole).value<QImage>();
        QRectF target({}, QSizeF(image.size()) / 2);
        target.moveCenter({rect.center().x(), rect.top() + 6 + thumbnailSize.height() / 2.0});
        painter->setRenderHint(QPainter::SmoothPixmapTransform);
        painter->drawImage(target, image);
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
    for (const std::shared_ptr<const Lesson>& lesson : lessons())
        m_list->addItem(qs(lesson->title));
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
    drawThumbnail(0);
}

void LessonGallery::drawThumbnail(int row)
{
    if (row < m_list->count()) {
        m_drawing.start([lesson = lessons().at(row), dark = theme::look().dark](
                            const Progress& progress) { return thumbnailOf(*lesson, dark, progress); },
                        [this, row](const QImage& image) {
                            m_list->item(row)->setData(Qt::UserRole, image);
                            drawThumbnail(row + 1);
                        });
    }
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
