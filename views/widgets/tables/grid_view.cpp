#include "views/widgets/tables/grid_view.h"

#include "model/base/files.h"
#include "model/present/output.h"
#include "views/pictures/theme.h"
#include "views/widgets/tables/cell_delegate.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QTableView>

namespace joinlens {

namespace {

int rowHeight()
{
    return qRound(25 * theme::look().scale());
}

/// Asking whether a whole column is selected makes Qt's header visit every row.
class PlainHeader : public QHeaderView {
public:
    PlainHeader() : QHeaderView(Qt::Horizontal) {}
    void setSelectionModel(QItemSelectionModel* selection) override
    {
        QHeaderView::setSelectionModel(new QItemSelectionModel(selection->model(), this));
    }
};

}  // namespace

GridView::GridView(const std::string& name, QWidget* parent)
    : QWidget(parent), m_name(qs(name)), m_model(new GridModel(this)), m_table(new QTableView), m_filter(new QLineEdit),
      m_placeholder(new QLabel)
{
    m_table->setHorizontalHeader(new PlainHeader);
    m_table->setModel(m_model);
    m_table->setItemDelegate(new CellDelegate(m_table));
    m_table->setShowGrid(false);
    m_table->setTabKeyNavigation(false);
    m_table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_table->setAccessibleName(m_name);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setMinimumSectionSize(1);
    m_table->verticalHeader()->setDefaultSectionSize(rowHeight());
    m_table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    QHeaderView* header = m_table->horizontalHeader();
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setStretchLastSection(true);
    header->setSectionsClickable(true);
    header->setTextElideMode(Qt::ElideRight);
    header->disconnect(SIGNAL(sectionPressed(int)), m_table);
    m_filter->setPlaceholderText("Show only rows that contain…");
    m_filter->setClearButtonEnabled(true);
    m_filter->hide();
    m_placeholder->setTextFormat(Qt::PlainText);
    m_placeholder->setAlignment(Qt::AlignCenter);
    m_placeholder->setWordWrap(true);
    m_placeholder->setObjectName("placeholder");
    m_filter->setAccessibleName("Filter the rows");

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(m_filter);
    layout->addWidget(m_table);
    layout->addWidget(m_placeholder);
    createActions();
    connect(header, &QHeaderView::sectionClicked, this, &GridView::cycleSort);
    connect(m_filter, &QLineEdit::textChanged, this, &GridView::arrange);
    connect(m_model, &GridModel::editRequested, this, &GridView::editRequested);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this] { activateCurrent(false); });
    connect(m_table, &QTableView::doubleClicked, this, [this] { activateCurrent(!m_model->isEditable()); });
    setGrid(nullptr);
}

QAction* GridView::addTableAction(const QString& text, const QKeySequence& keys, const std::function<void()>& action)
{
    QAction* made = m_table->addAction(text, keys, this, action);
    made->setShortcutContext(Qt::WidgetShortcut);
    return made;
}

void GridView::createActions()
{
    addTableAction("Trace this row", Qt::CTRL | Qt::Key_T, [this] { activateCurrent(true); });
    addTableAction("Copy", QKeySequence::Copy, [this] { copySelection(); });
    addTableAction("Filter…", Qt::Key_Slash, [this] { toggleFilter(); });
    addTableAction("Save as CSV…", {}, [this] { chooseFileAndSave(); });
    m_editActions << addTableAction("Add a row", Qt::Key_Insert,
                                    [this] { emit editRequested({TableEdit::Kind::AddRow}); });
    m_editActions << addTableAction("Delete this row", QKeySequence::Delete,
                                    [this] { editCurrentRow(TableEdit::Kind::RemoveRow); });
    setEditable(false);
}

void GridView::editCurrentRow(TableEdit::Kind kind)
{
    if (m_table->currentIndex().isValid())
        emit editRequested({kind, {}, m_model->gridRow(m_table->currentIndex().row())});
}

void GridView::makeReorderable()
{
    setEditable(true);
    m_table->actions().first()->setVisible(false);
    const auto move = [this](int distance) {
        editCurrentRow(distance < 0 ? TableEdit::Kind::MoveUp : TableEdit::Kind::MoveDown);
        if (const QModelIndex next = m_table->currentIndex().siblingAtRow(m_table->currentIndex().row() + distance);
            next.isValid())
            m_table->setCurrentIndex(next);
    };
    addTableAction("Move up", Qt::ALT | Qt::Key_Up, [move] { move(-1); });
    addTableAction("Move down", Qt::ALT | Qt::Key_Down, [move] { move(1); });
}

void GridView::setGrid(SharedGrid grid)
{
    const bool sameColumns =
        grid && m_grid
        && std::ranges::equal(grid->columns(), m_grid->columns(), {}, &GridColumn::name, &GridColumn::name);
    m_grid = std::move(grid);
    if (!sameColumns) {
        m_sortColumn.reset();
        const QSignalBlocker quiet(m_filter);
        m_filter->clear();
    }
    // Until the new order is ready there are no rows, rather than rows in the wrong order.
    const bool arranged = m_sortColumn || !m_filter->text().isEmpty();
    m_model->setGrid(m_grid, arranged ? share({}) : nullptr);
    m_table->setVisible(m_grid != nullptr);
    m_placeholder->setVisible(!m_grid);
    setFocusProxy(m_grid ? m_table : nullptr);
    sizeColumns();
    arrange();
}

void GridView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::StyleChange)
        m_table->verticalHeader()->setDefaultSectionSize(rowHeight());
    QWidget::changeEvent(event);
}

void GridView::sizeColumns()
{
    constexpr int sampleRows = 30;
    constexpr int mostMeasured = 100;
    for (int column = 0; column < std::min(m_model->columnCount(), mostMeasured); ++column) {
        int width = m_table->horizontalHeader()->sectionSizeHint(column) + 10;
        for (int row = 0; row < std::min(m_model->rowCount(), sampleRows); ++row)
            width = std::max(width, m_table->itemDelegate()->sizeHint({}, m_model->index(row, column)).width());
        m_table->setColumnWidth(column, std::clamp(width, 72, 13 * rowHeight()));
    }
}

void GridView::setPlaceholder(const QString& text)
{
    m_placeholder->setText(text);
}

void GridView::setEditable(bool editable)
{
    m_model->setEditable(editable);
    for (QAction* action : std::as_const(m_editActions))
        action->setVisible(editable);
}

void GridView::fitHeightToRows(int mostRows)
{
    m_table->setFixedHeight(m_table->horizontalHeader()->sizeHint().height()
                            + rowHeight() * std::clamp(m_grid ? static_cast<int>(m_grid->size()) : 1, 1, mostRows)
                            + 12);
}

// Ascending, descending, and back to the rows' own order.
void GridView::cycleSort(int column)
{
    const bool same = m_sortColumn == static_cast<std::size_t>(column);
    m_sortColumn = same && m_descending ? std::nullopt : std::optional<std::size_t>(column);
    m_descending = same && !m_descending;
    arrange();
}

void GridView::arrange()
{
    m_arranging.cancel();
    QHeaderView* header = m_table->horizontalHeader();
    header->setSortIndicatorShown(m_sortColumn.has_value());
    header->setSortIndicator(m_sortColumn ? static_cast<int>(*m_sortColumn) : -1,
                             m_descending ? Qt::DescendingOrder : Qt::AscendingOrder);
    if (!m_grid || (!m_sortColumn && m_filter->text().isEmpty())) {
        if (m_model->order())
            m_model->setGrid(m_grid);
        return;
    }
    m_arranging.start(
        [grid = m_grid, column = m_sortColumn, descending = m_descending, filter = m_filter->text().toStdString()](
            const Progress& progress) { return share(arrangedRows(*grid, column, descending, filter, progress)); },
        [this](const SharedRows& order) {
            m_model->setGrid(m_grid, order);
            sizeColumns();
        });
}

void GridView::toggleFilter()
{
    m_filter->setVisible(m_filter->isHidden());
    if (m_filter->isHidden())
        m_filter->clear();
    else
        m_filter->setFocus();
}

void GridView::activateCurrent(bool insist)
{
    if (m_table->currentIndex().isValid())
        emit rowActivated(m_model->gridRow(m_table->currentIndex().row()), insist);
}

// Tab-separated, as spreadsheets paste it; with the header if whole columns are selected.
void GridView::copySelection()
{
    RowNumbers shown;
    DelimitedOptions options{'\t'};
    for (const QItemSelectionRange& range : m_table->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row)
            shown.push_back(row);
        for (int column = range.left(); column <= range.right(); ++column)
            appendOnce<std::size_t>(options.columns, column);
    }
    if (shown.empty())
        return;
    std::sort(options.columns.begin(), options.columns.end());
    m_copying.start(
        [grid = m_grid, order = m_model->order(), total = m_model->rowCount(), shown,
         options](const Progress& progress) {
            RowNumbers rows = shown;
            std::sort(rows.begin(), rows.end());
            rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
            DelimitedOptions chosen = options;
            chosen.header = std::ssize(rows) == total && rows.size() * options.columns.size() > 1;
            chosen.rows = compose(order, share(std::move(rows)));
            return qs(delimitedText(*grid, chosen, progress)).chopped(1);
        },
        [](const QString& text) { QApplication::clipboard()->setText(text); });
}

void GridView::chooseFileAndSave()
{
    const QString path =
        m_grid ? QFileDialog::getSaveFileName(this, "Save as CSV", m_name + ".csv", "CSV (*.csv)") : QString();
    if (!path.isEmpty())
        saveAs(path);
}

void GridView::saveAs(const QString& path)
{
    m_saving.start(
        [grid = m_grid, order = m_model->order(), file = path.toStdString()](const Progress& /*progress*/) {
            // A save that has begun is finished, whatever becomes of the view. Excel needs the mark to read UTF-8.
            writeFile(file, "\xEF\xBB\xBF" + delimitedText(*grid, {.rows = order}, Progress()));
            return true;
        },
        [](bool /*saved*/) {},
        [this](const std::string& message) { QMessageBox::warning(this, "Cannot save", plainTip(qs(message))); });
}

}  // namespace joinlens
