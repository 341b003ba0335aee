find_path(QSCINTILLA_INCLUDE_DIR Qsci/qsciscintilla.h PATH_SUFFIXES qt6 REQUIRED)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(joinlens_views STATIC ${sources})
set_target_properties(joinlens_views PROPERTIES AUTOMOC ON)
target_include_directories(joinlens_views SYSTEM PUBLIC ${QSCINTILLA_INCLUDE_DIR})
target_link_libraries(joinlens_views PUBLIC joinlens_model Qt6::Widgets ${QSCINTILLA_LIBRARY})
target_precompile_headers(joinlens_views PRIVATE
    <chrono> <deque> <mutex> <set> <variant> <QApplication> <QBoxLayout> <QDialog> <QKeyEvent> <QLabel> <QPainter>
    <QPushButton> <QScrollArea>)
