#include "app/window/features/lesson_tables.h"

#include "views/pictures/tables_picture.h"
#include "views/widgets/picture_view.h"

namespace joinlens {

LessonTablesFeature::LessonTablesFeature(const Workbench& bench)
    : Feature(bench), m_view(addPage(Area::Tables, "given tables", "Tables", new PictureView))
{
    m_view->setMostZoom(2.2);
    m_view->setLeastZoom(0.9);
    m_view->setPlaceholder("Read the query, and make your prediction in the lesson.");
    m_docks[Area::Tables].setCaption(m_view, "The rest shows once you have predicted.");
    connect(&m_selection, &Selection::verdictsChanged, this, &LessonTablesFeature::draw);
    connect(m_view, &PictureView::resized, this, &LessonTablesFeature::draw);
    connect(&m_document, &Document::replaced, this, [this] {
        m_view->setPicture({});
        m_view->resetView();
    });
}

void LessonTablesFeature::draw()
{
    constexpr std::size_t mostRows = 50;
    if (m_selection.isVeiled() && m_selection.currentReport() && m_selection.hasSources())
        m_view->setPicture(tablesPicture(givenTables(*m_selection.report(), mostRows), QSizeF(m_view->size())));
}

}  // namespace joinlens
