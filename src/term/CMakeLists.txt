pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
lunette_folder(term base PkgConfig::ZSTD)

add_executable(char_table gen/char_table.c)
target_link_libraries(char_table PRIVATE PkgConfig::UTF8PROC)
set(table ${CMAKE_BINARY_DIR}/generated/char_table.c)
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${table} COMMAND char_table ${table} DEPENDS char_table)
target_sources(term PRIVATE ${table})
