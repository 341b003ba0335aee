# Each uses only those above it. None uses Qt Gui or Widgets, so a stray dialog fails the build.

joinlens_library(base USES Qt6::Core fmt::fmt PRIVATELY_USES ICU::uc ZLIB::ZLIB)
target_precompile_headers(joinlens_base PRIVATE
    <algorithm> <any> <array> <deque> <functional> <map> <memory> <optional> <set> <span> <stdexcept> <string>
    <unordered_map> <variant> <vector> <fmt/core.h> <QJsonValue> <QString>)

function(model_library name)
    joinlens_library(${name} ${ARGN})
    target_precompile_headers(joinlens_${name} REUSE_FROM joinlens_base)
endfunction()

model_library(types USES joinlens_base PRIVATELY_USES ${MPFR_LIBRARY} ${GMP_LIBRARY})
model_library(functions USES joinlens_types PRIVATELY_USES ${PCRE2_LIBRARY})
model_library(dialects USES joinlens_functions)
model_library(sql USES joinlens_dialects)
model_library(query USES joinlens_sql)
model_library(nulls USES joinlens_query)
model_library(prove USES joinlens_nulls PRIVATELY_USES ${Z3_LIBRARY} PUBLIC_HEADERS proof.h prover.h)
model_library(run USES joinlens_query)
model_library(connections USES joinlens_query PRIVATELY_USES PostgreSQL::PostgreSQL PkgConfig::MariaDB CURL::libcurl)

# Only these four see rows in memory, or SQLite.
model_library(columns USES joinlens_run PRIVATELY_USES SQLite::SQLite3)
model_library(import USES joinlens_run
    PRIVATELY_USES joinlens_columns joinlens_connections SQLite::SQLite3 ZLIB::ZLIB ${ZIP_LIBRARY})
model_library(duckdb_files FOLDER backends/duckdb_files PUBLIC_HEADERS duckdb_files.h
    USES joinlens_connections joinlens_import PRIVATELY_USES joinlens_columns)
model_library(memory FOLDER backends/memory
    PUBLIC_HEADERS generated_rows.h interpreter.h kept_results.h memory_backend.h row_program.h
    USES joinlens_import joinlens_nulls PRIVATELY_USES joinlens_columns SQLite::SQLite3)

model_library(pushdown FOLDER backends/pushdown PUBLIC_HEADERS compare_results.h link.h pushdown_backend.h server_tables.h
    USES joinlens_connections joinlens_run)

model_library(compare USES joinlens_prove joinlens_run PRIVATELY_USES joinlens_memory)
model_library(findings USES joinlens_nulls joinlens_run)
model_library(ksqldb USES joinlens_findings joinlens_import PRIVATELY_USES joinlens_memory)
model_library(kylin USES joinlens_findings joinlens_compare PRIVATELY_USES joinlens_memory)
model_library(dbt USES joinlens_import PRIVATELY_USES joinlens_memory
    PUBLIC_HEADERS manifest.h project.h source_map.h templates.h upstream.h uses.h)
model_library(session USES joinlens_connections joinlens_ksqldb joinlens_kylin joinlens_dbt
    PRIVATELY_USES joinlens_memory joinlens_pushdown joinlens_duckdb_files
    PUBLIC_HEADERS comparisons.h data_comparer.h diagnostic_kinds.h document_content.h engine_parts.h finding_groups.h
        ignored_findings.h inputs.h join_hints.h notes.h report.h request.h server.h session.h)
model_library(present USES joinlens_session)
model_library(project USES joinlens_present)
model_library(check USES joinlens_project)

file(GLOB_RECURSE bundled CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/resources/examples/* ${PROJECT_SOURCE_DIR}/resources/lessons/* ${PROJECT_SOURCE_DIR}/resources/icons/*.png)
qt_add_resources(joinlens_project resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${bundled})
