# What `cmake --install` puts in place, and the Debian package of it.
include(GNUInstallDirs)
set(documents ${CMAKE_INSTALL_DATADIR}/doc/joinlens)
install(TARGETS joinlens BUNDLE DESTINATION . RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
install(FILES README.md ${CMAKE_CURRENT_LIST_DIR}/copyright DESTINATION ${documents})
install(DIRECTORY docs DESTINATION ${documents})
# In lib/joinlens itself, CPack would take it for a public library and have the package run ldconfig.
install(FILES ${DUCKDB_FOLDER}/libduckdb.so DESTINATION lib/joinlens/duckdb OPTIONAL)
if(UNIX AND NOT APPLE)
    install(FILES ${CMAKE_CURRENT_LIST_DIR}/joinlens.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    install(FILES ${CMAKE_CURRENT_LIST_DIR}/joinlens.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
    install(FILES resources/icons/joinlens.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
    install(FILES resources/icons/joinlens.png DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/128x128/apps)
    install(CODE "
        set(program [[$<TARGET_FILE:joinlens>]])
        set(work [[${PROJECT_BINARY_DIR}]])
        set(documents [[${documents}]])
        set(manual_pages [[${CMAKE_INSTALL_MANDIR}]])
        set(strip [[${CMAKE_STRIP}]])
        include([[${CMAKE_CURRENT_LIST_DIR}/install_made_files.cmake]])")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME joinlens)
set(CPACK_PACKAGE_CONTACT "The JoinLens project <maintainers@joinlens.invalid>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "shows what each join in a SQL query really does")
set(CPACK_PACKAGE_DESCRIPTION "JoinLens draws a query's joins with the rows that each one matches, loses and
repeats, and offers fixes. It reads data files, or counts inside PostgreSQL,
MySQL, Trino or DuckDB. It also compares two queries, checks dbt projects,
and models the joins of ksqlDB and Apache Kylin.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
# The libraries are found by dpkg-shlibdeps. It cannot see what is loaded or read at run time, or which SQL we need.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsqlite3-0 (>= 3.39), qt6-qpa-plugins, fonts-dejavu-core, fonts-inter, fonts-jetbrains-mono, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "shared-mime-info, hicolor-icon-theme")
include(CPack)
