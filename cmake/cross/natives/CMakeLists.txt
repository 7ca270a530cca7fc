# lunette.natives for Windows, with a Lua, libuv and luv to run it, and the C modules that busted needs.
# SOURCES is a folder with the sources of those. cmake/cross/windows fetches them and builds this.
cmake_minimum_required(VERSION 3.18)
project(lunette-natives LANGUAGES C)

get_filename_component(root ../../.. ABSOLUTE)
set(CMAKE_C_STANDARD 17)
set(CMAKE_SHARED_LIBRARY_PREFIX "")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
add_link_options(-static-libgcc)

file(GLOB sources ${SOURCES}/lua5.4/src/*.c)
list(FILTER sources EXCLUDE REGEX "/luac?\\.c$")
add_library(lua54 SHARED ${sources})
# Debian's luaconf.h includes a header that its packaging writes.
file(WRITE ${CMAKE_BINARY_DIR}/generated/lua5.4-deb-multiarch.h "#define DEB_HOST_MULTIARCH \"\"\n")
target_include_directories(lua54 SYSTEM PUBLIC ${SOURCES}/lua5.4/src ${CMAKE_BINARY_DIR}/generated)
target_compile_definitions(lua54 PRIVATE LUA_BUILD_AS_DLL)
add_executable(lua ${SOURCES}/lua5.4/src/lua.c)
target_link_libraries(lua lua54)

file(GLOB sources ${SOURCES}/libuv1/src/*.c ${SOURCES}/libuv1/src/win/*.c)
add_library(uv SHARED ${sources})
target_include_directories(uv SYSTEM PUBLIC ${SOURCES}/libuv1/include PRIVATE ${SOURCES}/libuv1/src)
target_compile_definitions(uv PRIVATE BUILDING_UV_SHARED WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0602)
target_link_libraries(uv PRIVATE psapi iphlpapi userenv PUBLIC ws2_32)

# lua_module(NAME SOURCE...) builds what `require` finds under that name, next to lua.exe.
function(lua_module name)
  string(REPLACE . / path bin/${name})
  get_filename_component(folder ${CMAKE_BINARY_DIR}/${path} DIRECTORY)
  get_filename_component(file ${path} NAME)
  add_library(${name} SHARED ${ARGN})
  target_link_libraries(${name} PUBLIC lua54)
  set_target_properties(${name} PROPERTIES OUTPUT_NAME ${file} ARCHIVE_OUTPUT_NAME ${name}
                                           RUNTIME_OUTPUT_DIRECTORY ${folder})
endfunction()

lua_module(luv ${SOURCES}/lua-luv/src/luv.c)
target_link_libraries(luv PUBLIC uv)
file(GLOB headers ${SOURCES}/lua-luv/src/*.h)
file(COPY ${headers} DESTINATION ${CMAKE_BINARY_DIR}/generated/luv)

lua_module(lfs ${SOURCES}/lua-filesystem/src/lfs.c)
lua_module(term.core ${SOURCES}/lua-term/core.c)
file(GLOB sources ${SOURCES}/lua-system/src/*.c)
lua_module(system.core ${sources})

# From here on the code is ours. ConPTY came with Windows 10, version 1809.
add_library(ours INTERFACE)
target_include_directories(ours INTERFACE ${root}/src)
target_compile_options(ours INTERFACE -Wall -Wextra -Wshadow -Werror)
target_compile_definitions(ours INTERFACE _WIN32_WINNT=0x0A00 NTDDI_VERSION=0x0A000006)

file(GLOB keys CONFIGURE_DEPENDS ${root}/src/base/*.c ${root}/src/keys/*.c)
list(REMOVE_ITEM keys ${root}/src/base/version.c)
file(GLOB sources CONFIGURE_DEPENDS ${root}/src/proc/*.c ${root}/src/proc/windows/*.c)
foreach(name core keys pty shell tree)
  list(APPEND sources ${root}/src/api/${name}.c)
endforeach()
lua_module(lunette.core ${keys} ${sources})
target_link_libraries(lunette.core PRIVATE ours luv ntdll)

lua_module(tests.keys.native ${root}/tests/keys/native.c ${keys})
target_link_libraries(tests.keys.native PRIVATE ours)

add_executable(sh ${root}/tests/proc/windows/actor.c)
target_link_libraries(sh ours)
set_target_properties(sh PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/actor)
