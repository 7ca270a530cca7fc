# The text functions, with a terminal and a store that specs drive directly.
set(src ${PROJECT_SOURCE_DIR}/src)
add_library(text-rig MODULE rig.c
  ${src}/mux/store.c ${src}/mux/watch.c ${src}/mux/pattern.c ${src}/mux/needle.c ${src}/mux/search.c
  ${src}/api/text.c ${src}/api/style.c ${src}/api/scratch.c ${src}/api/pattern.c ${src}/api/fuzzy.c
  ${src}/api/capture.c)
target_include_directories(text-rig SYSTEM PRIVATE ${LUA_INCLUDE_DIRS})
target_link_libraries(text-rig term proc PkgConfig::PCRE2)
target_link_options(text-rig PRIVATE $<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>)
set_target_properties(text-rig PROPERTIES PREFIX "" OUTPUT_NAME rig
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/tests/text)
