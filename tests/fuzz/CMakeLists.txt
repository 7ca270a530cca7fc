# Each C file here is a libFuzzer target, built as fuzz/NAME. `./dev fuzz` runs them.
get_property(libraries GLOBAL PROPERTY LUNETTE_LIBRARIES)
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  if(LUNETTE_FUZZ)
    add_executable(fuzz-${name} ${source})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    set_target_properties(fuzz-${name} PROPERTIES OUTPUT_NAME ${name}
                          RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/fuzz)
  else()
    # Only so that lint can compile it.
    add_library(fuzz-${name} OBJECT EXCLUDE_FROM_ALL ${source})
  endif()
  target_compile_options(fuzz-${name} PRIVATE -Wno-missing-prototypes)
  target_link_libraries(fuzz-${name} ${libraries} PkgConfig::LUA)
endforeach()
