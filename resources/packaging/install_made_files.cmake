# Runs at the end of `cmake --install`, for what is made then. package.cmake sets the variables.
cmake_minimum_required(VERSION 3.25)

function(install_compressed file folder)
    cmake_path(GET file FILENAME name)
    execute_process(COMMAND gzip --best --no-name --stdout ${file} OUTPUT_FILE ${work}/${name}.gz COMMAND_ERROR_IS_FATAL ANY)
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
    file(INSTALL ${work}/${name}.gz DESTINATION ${folder})
    set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} PARENT_SCOPE)
endfunction()

install_compressed(${CMAKE_CURRENT_LIST_DIR}/changelog ${documents})

# The page is the program's own --help, so the two cannot differ.
execute_process(COMMAND help2man --no-info --include ${CMAKE_CURRENT_LIST_DIR}/manual_page.h2m --output ${work}/joinlens.1 ${program}
    COMMAND_ERROR_IS_FATAL ANY)
install_compressed(${work}/joinlens.1 ${manual_pages}/man1)

# CMake strips only what it has built.
set(duckdb $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/joinlens/duckdb/libduckdb.so)
if(CMAKE_INSTALL_DO_STRIP AND EXISTS ${duckdb})
    execute_process(COMMAND ${strip} --strip-unneeded ${duckdb} COMMAND_ERROR_IS_FATAL ANY)
endif()
