file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(joinlens_model STATIC ${sources})

file(GLOB_RECURSE bundled CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/resources/examples/* ${PROJECT_SOURCE_DIR}/resources/lessons/* ${PROJECT_SOURCE_DIR}/resources/icons/*.png)
qt_add_resources(joinlens_model resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${bundled})

# No Qt Gui or Widgets here, so that a stray dialog fails the build.
target_link_libraries(joinlens_model PUBLIC Qt6::Core fmt::fmt
    PRIVATE SQLite::SQLite3 ICU::uc ZLIB::ZLIB ${ZIP_LIBRARY} ${PCRE2_LIBRARY} ${MPFR_LIBRARY} ${GMP_LIBRARY})
target_precompile_headers(joinlens_model PRIVATE
    <algorithm> <array> <deque> <functional> <map> <memory> <optional> <set> <stdexcept> <string> <unordered_map>
    <variant> <vector> <fmt/core.h>)
