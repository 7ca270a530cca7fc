function(proc_module name)
  add_library(proc-${name} MODULE ${ARGN})
  target_include_directories(proc-${name} SYSTEM PRIVATE ${LUA_INCLUDE_DIRS})
  target_link_libraries(proc-${name} api_core)
  set_target_properties(proc-${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name} C_VISIBILITY_PRESET default
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/tests/proc)
  target_link_options(proc-${name} PRIVATE $<IF:$<PLATFORM_ID:Darwin>,LINKER:-undefined$<COMMA>dynamic_lookup,LINKER:-z$<COMMA>nodelete>)
endfunction()

proc_module(native native.c)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  proc_module(scan scan.c)
  target_link_options(proc-scan PRIVATE LINKER:--wrap=access)
endif()

add_executable(proc-family family.c)
target_link_libraries(proc-family pthread)
set_target_properties(proc-family PROPERTIES OUTPUT_NAME family RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests/proc)
# It forks a thousand times, which is slow with a sanitizer's address space.
target_compile_options(proc-family PRIVATE -fno-sanitize=all)
target_link_options(proc-family PRIVATE -fno-sanitize=all)
