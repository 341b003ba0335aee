find_path(QSCINTILLA_INCLUDE_DIR Qsci/qsciscintilla.h PATH_SUFFIXES qt6 REQUIRED)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)

# These two need no widgets, so the command line can use them.
joinlens_library(pictures USES joinlens_project Qt6::Gui)
set_target_properties(joinlens_pictures PROPERTIES UNITY_BUILD OFF)  # Each picture has its own margin, padding and so on.
target_precompile_headers(joinlens_pictures PRIVATE <any> <chrono> <deque> <map> <set> <variant> <QJsonValue> <QPainter> <QPainterPath>)
joinlens_library(export USES joinlens_pictures)
target_precompile_headers(joinlens_export REUSE_FROM joinlens_pictures)

joinlens_library(widgets USES joinlens_export joinlens_check Qt6::Widgets ${QSCINTILLA_LIBRARY})
set_target_properties(joinlens_widgets PROPERTIES AUTOMOC ON)
target_include_directories(joinlens_widgets SYSTEM PUBLIC ${QSCINTILLA_INCLUDE_DIR})
target_precompile_headers(joinlens_widgets PRIVATE
    <any> <chrono> <deque> <mutex> <set> <variant> <QAction> <QApplication> <QBoxLayout> <QDialog> <QJsonValue> <QKeyEvent> <QLabel>
    <QMainWindow> <QPainter> <QPushButton> <QScrollArea> <QTimer>)

# The manual is inside the program. Its pictures are a resource of their own, so that a changed page compiles quickly.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
file(GLOB pictures CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/images/*.png)
qt_add_resources(joinlens_widgets manual_pages PREFIX /manual BASE ${PROJECT_SOURCE_DIR} FILES ${pages})
qt_add_resources(joinlens_widgets manual_pictures PREFIX /manual BASE ${PROJECT_SOURCE_DIR} FILES ${pictures})
