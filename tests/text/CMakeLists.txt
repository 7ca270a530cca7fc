# The text functions, with a terminal and a store that specs drive directly.
add_library(text-rig MODULE rig.c)
target_link_libraries(text-rig api)
target_link_options(text-rig PRIVATE $<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>)
set_target_properties(text-rig PROPERTIES PREFIX "" OUTPUT_NAME rig
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/tests/text)
