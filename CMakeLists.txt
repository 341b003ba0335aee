cmake_minimum_required(VERSION 3.25)
project(JoinLens VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without these, ccache passes over all that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE_PROGRAM})
    add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets)
find_package(SQLite3 3.39 REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(ZLIB REQUIRED)
find_package(PostgreSQL REQUIRED)
find_package(CURL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(MariaDB REQUIRED IMPORTED_TARGET libmariadb>=3.3)
find_library(GMP_LIBRARY gmp REQUIRED)
find_library(MPFR_LIBRARY mpfr REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)
find_library(PCRE2_LIBRARY pcre2-16 REQUIRED)
# Debian's CMake files for libzip fail unless its command-line tools are installed too.
find_library(ZIP_LIBRARY zip REQUIRED)

if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Wpedantic)
    # GCC 12 reports these inside std::string and std::variant, where they are wrong (GCC bug 105329 and others).
    add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized>")
endif()
include(cmake/libraries.cmake)

set(JOINLENS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
if(JOINLENS_SANITIZE)
    add_compile_options(-fsanitize=${JOINLENS_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=${JOINLENS_SANITIZE})
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Analysis makes many small allocations, and takes about a third less time with this allocator.
    find_library(MIMALLOC_LIBRARY mimalloc)
    if(MIMALLOC_LIBRARY)
        link_libraries(${MIMALLOC_LIBRARY})
    endif()
endif()

# scripts/fetch-duckdb fills this folder. Programs look for it beside themselves, as lib/joinlens.
set(DUCKDB_FOLDER ${PROJECT_SOURCE_DIR}/.cache/duckdb)
foreach(programs ${PROJECT_BINARY_DIR} ${PROJECT_BINARY_DIR}/tests)
    file(MAKE_DIRECTORY ${programs}/lib)
    file(CREATE_LINK ${DUCKDB_FOLDER} ${programs}/lib/joinlens SYMBOLIC)
endforeach()

add_subdirectory(model)
add_subdirectory(views)
add_subdirectory(app)

include(resources/packaging/package.cmake)

option(BUILD_TESTING "Build the tests and the benchmark" ON)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
