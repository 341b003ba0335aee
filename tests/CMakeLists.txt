find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(PostgreSQL REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*)
add_library(joinlens_test_support STATIC ${support})
set_target_properties(joinlens_test_support PROPERTIES AUTOMOC ON)
target_link_libraries(joinlens_test_support PUBLIC joinlens_app Qt6::Test SQLite::SQLite3 ${ZIP_LIBRARY})
target_compile_definitions(joinlens_test_support PUBLIC TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_precompile_headers(joinlens_test_support PRIVATE <chrono> <deque> <mutex> <set> <variant> <QTest>)

add_library(joinlens_test_judge STATIC postgres/judge.cpp postgres/random_sql.cpp)
target_link_libraries(joinlens_test_judge PUBLIC joinlens_test_support PostgreSQL::PostgreSQL)
target_compile_options(joinlens_test_judge PRIVATE "$<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>")

file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cpp)
foreach(source ${tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    target_link_libraries(${name} PRIVATE joinlens_test_support)
    target_precompile_headers(${name} REUSE_FROM joinlens_test_support)
    # The tests' own code needs no optimising, and builds much faster without.
    target_compile_options(${name} PRIVATE "$<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>")
    if(source MATCHES "/postgres/[^/]+$")
        # These need a server, so only scripts/test-postgres runs them.
        target_link_libraries(${name} PRIVATE joinlens_test_judge)
        add_test(NAME ${name} COMMAND ${name} CONFIGURATIONS Postgres)
        set_tests_properties(${name} PROPERTIES LABELS postgres)
    else()
        add_test(NAME ${name} COMMAND ${name})
    endif()
    set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT QT_QPA_PLATFORM=offscreen)
endforeach()
target_compile_options(joinlens_test_support PRIVATE "$<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>")

# Under the sanitizers it is by far the longest, so it starts first.
set_tests_properties(lesson_test PROPERTIES COST 100)

target_sources(fuzz_corpus_test PRIVATE fuzz/targets.cpp)
if(JOINLENS_SANITIZE MATCHES "fuzzer")
    add_executable(fuzzer fuzz/fuzzer.cpp fuzz/targets.cpp)
    target_link_libraries(fuzzer PRIVATE joinlens_model SQLite::SQLite3 ${ZIP_LIBRARY})
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
    # So that it is compiled and linted with the rest.
    target_sources(fuzz_corpus_test PRIVATE fuzz/fuzzer.cpp)
endif()

add_executable(latency_benchmark benchmarks/latency_benchmark.cpp)
target_link_libraries(latency_benchmark PRIVATE joinlens_app SQLite::SQLite3)
target_precompile_headers(latency_benchmark REUSE_FROM joinlens_views)
