add_library(client-native MODULE native.c)
target_include_directories(client-native SYSTEM PRIVATE ${LUA_INCLUDE_DIRS})
target_link_libraries(client-native client)
target_link_options(client-native PRIVATE $<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>)
set_target_properties(client-native PROPERTIES PREFIX "" OUTPUT_NAME native C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/tests/client)
