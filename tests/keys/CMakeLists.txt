add_library(keys-native MODULE native.c)
target_include_directories(keys-native SYSTEM PRIVATE ${LUA_INCLUDE_DIRS})
target_link_libraries(keys-native keys)
target_link_options(keys-native PRIVATE $<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>)
set_target_properties(keys-native PROPERTIES PREFIX "" OUTPUT_NAME native C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/tests/keys)
