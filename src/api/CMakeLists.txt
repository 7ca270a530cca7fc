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

# The rest of the folder is the server's, with lua/ and config/ inside it.
file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/share/shell/*)
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/lua/*.lua
     ${PROJECT_SOURCE_DIR}/config/*.lua)
list(FILTER modules EXCLUDE REGEX "^config/(examples|layouts)/")
list(APPEND embedded ${modules})
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(
  OUTPUT embedded.c
  COMMAND ${LUA_PROGRAM} ${PROJECT_SOURCE_DIR}/cmake/embed.lua embedded.c ${PROJECT_SOURCE_DIR} ${embedded}
  DEPENDS ${PROJECT_SOURCE_DIR}/cmake/embed.lua ${embedded_paths})

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
get_target_property(core_sources api_core SOURCES)
list(REMOVE_ITEM sources ${core_sources})
add_library(api STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
target_link_libraries(api PUBLIC api_core mux)
