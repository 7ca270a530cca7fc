# Every *_spec.lua is one CTest test. A folder that needs C programs or modules has a CMakeLists.txt.
pkg_check_modules(VTERM IMPORTED_TARGET vterm)
pkg_check_modules(TERMKEY IMPORTED_TARGET termkey)
if(NOT VTERM_FOUND OR NOT TERMKEY_FOUND)
  message(STATUS "Leaving out the tests: they need libvterm and libtermkey")
  return()
endif()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS folders)
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

set(lua ${LUA_PROGRAM})
if(LUNETTE_SANITIZE)
  set(lua ${CMAKE_BINARY_DIR}/sanitized-lua)
endif()

file(GLOB_RECURSE specs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_spec.lua)
foreach(spec IN LISTS specs)
  string(REGEX REPLACE "_spec\\.lua$" "" name ${spec})
  add_test(NAME ${name} COMMAND ${lua} tests/support/busted.lua tests/${spec}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT LUNETTE_BUILD=${CMAKE_BINARY_DIR})
endforeach()
