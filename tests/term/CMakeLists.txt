add_library(term-native MODULE native.c)
target_include_directories(term-native SYSTEM PRIVATE ${LUA_INCLUDE_DIRS})
target_link_libraries(term-native term)
target_link_options(term-native PRIVATE $<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>)
set_target_properties(term-native PROPERTIES PREFIX "" OUTPUT_NAME native C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/tests/term)

add_executable(term-replay replay.c ../fuzz/term.c)
target_compile_options(term-replay PRIVATE -Wno-missing-prototypes)
target_link_libraries(term-replay term)
set_target_properties(term-replay PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
