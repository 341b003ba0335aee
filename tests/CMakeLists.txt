find_package(Qt6 REQUIRED COMPONENTS Test)

# Tests include one another as tests/..., and see of the rest only what they link.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/tests)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include/tests/tests SYMBOLIC COPY_ON_ERROR)
include_directories(${PROJECT_BINARY_DIR}/include/tests)

add_executable(latency_benchmark benchmarks/latency_benchmark.cpp)
target_link_libraries(latency_benchmark PRIVATE joinlens_window joinlens_columns SQLite::SQLite3)
target_precompile_headers(latency_benchmark REUSE_FROM joinlens_widgets)
add_executable(edit_benchmark benchmarks/edit_benchmark.cpp)
target_link_libraries(edit_benchmark PRIVATE joinlens_session)

if(JOINLENS_SANITIZE MATCHES "fuzzer")
    add_executable(fuzzer fuzz/fuzzer.cpp fuzz/targets.cpp)
    target_link_libraries(fuzzer PRIVATE joinlens_check SQLite::SQLite3 ${ZIP_LIBRARY})
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()

# The tests' own code needs no optimising, and builds much faster without.
add_compile_options("$<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>")
set(CMAKE_AUTOMOC ON)

add_library(model_test_support STATIC support/fixtures.cpp support/data_files.cpp support/dbt_projects.cpp
    support/servers.cpp support/case_files.cpp support/engine_tables.cpp support/rule_pairs.cpp)
target_link_libraries(model_test_support
    PUBLIC joinlens_check Qt6::Test SQLite::SQLite3 ${ZIP_LIBRARY} PRIVATE joinlens_columns joinlens_memory)
target_compile_definitions(model_test_support PUBLIC TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_precompile_headers(model_test_support PRIVATE <any> <chrono> <deque> <mutex> <set> <variant> <QTest>)

add_library(app_test_support STATIC app/commands.cpp app/window_fixture.cpp app/window_fixture.h)
target_link_libraries(app_test_support PUBLIC model_test_support joinlens_cli joinlens_window)
target_precompile_headers(app_test_support PRIVATE <any> <chrono> <deque> <mutex> <set> <variant> <QTest>)

add_library(postgres_test_support STATIC postgres/judge.cpp postgres/random_sql.cpp)
target_link_libraries(postgres_test_support PUBLIC model_test_support PostgreSQL::PostgreSQL)

add_library(local_server STATIC connections/local_server.cpp)
target_link_libraries(local_server PUBLIC joinlens_connections)

file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cpp)
foreach(source ${tests})
    cmake_path(GET source STEM name)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    add_executable(${name} ${source})
    if(folder MATCHES "^(app|export)$")
        set(support app_test_support)
    else()
        set(support model_test_support)
    endif()
    target_link_libraries(${name} PRIVATE ${support})
    target_precompile_headers(${name} REUSE_FROM ${support})

    if(folder STREQUAL "postgres")
        # These need a server, so only scripts/test-servers runs them.
        target_link_libraries(${name} PRIVATE postgres_test_support)
        add_test(NAME ${name} COMMAND ${name} CONFIGURATIONS Postgres)
        set_tests_properties(${name} PROPERTIES LABELS postgres)
    else()
        add_test(NAME ${name} COMMAND ${name})
    endif()
    set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT QT_QPA_PLATFORM=offscreen)
endforeach()

# Under the sanitizers it is by far the longest, so it starts first.
set_tests_properties(lesson_test PROPERTIES COST 100)

# scripts/test-servers runs these again, with the servers whose cases are otherwise skipped.
set_tests_properties(agreement_test contract_test servers_test connection_window_test data_comparison_test
    PROPERTIES LABELS servers)

target_link_libraries(connections_test PRIVATE local_server)
target_link_libraries(servers_test PRIVATE local_server)
target_link_libraries(contract_test PRIVATE joinlens_memory joinlens_pushdown joinlens_duckdb_files)
target_link_libraries(databases_test PRIVATE joinlens_columns)
target_link_libraries(text_files_test PRIVATE joinlens_columns)
target_link_libraries(text_ranges_test PRIVATE joinlens_columns)
target_link_libraries(duckdb_test PRIVATE joinlens_duckdb_files ZLIB::ZLIB)
target_link_libraries(properties_test PRIVATE joinlens_memory joinlens_columns)
joinlens_see_inside(properties_test memory)
joinlens_see_inside(prover_test prove)

target_sources(manual_test PRIVATE app/manual_lists.cpp app/manual_pages.cpp)
target_sources(fuzz_corpus_test PRIVATE fuzz/targets.cpp)
if(NOT TARGET fuzzer)
    # So that it is compiled and linted with the rest.
    target_sources(fuzz_corpus_test PRIVATE fuzz/fuzzer.cpp)
endif()
