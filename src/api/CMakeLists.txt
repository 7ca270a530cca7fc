# The primitives. The binary has them built in, and a plain Lua loads them as lunette.core.
add_library(api_core STATIC core.c shell.c pty.c tree.c keys.c)
target_include_directories(api_core SYSTEM PUBLIC ${LUA_INCLUDE_DIRS} ${LUV_INCLUDE_DIRS})
# Lua itself comes from the program that loads the module, so only luv's own library is named.
list(FILTER LUV_LINK_LIBRARIES INCLUDE REGEX "luv[^/]*$")
target_link_libraries(api_core PUBLIC proc keys ${LUV_LINK_LIBRARIES})

add_library(core_module MODULE core.c)
target_link_libraries(core_module PRIVATE api_core)
set_target_properties(core_module PROPERTIES PREFIX "" OUTPUT_NAME core
                                             LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/lunette)
if(APPLE)
  target_link_options(core_module PRIVATE -undefined dynamic_lookup)
else()
  # luv may still close our handles after Lua has let go of the module.
  target_link_options(core_module PRIVATE -Wl,-z,nodelete)
endif()
