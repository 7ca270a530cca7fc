lunette_folder(client base term wire proc PkgConfig::CURSES)

# Our terminfo entries, in the form that curses reads from $TERMINFO itself.
find_program(TIC_PROGRAM tic REQUIRED)
find_program(INFOCMP_PROGRAM infocmp REQUIRED)
set(source ${PROJECT_SOURCE_DIR}/share/terminfo/lunette.terminfo)
set(compiled ${CMAKE_CURRENT_BINARY_DIR}/terminfo)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
execute_process(COMMAND ${TIC_PROGRAM} -x -o ${compiled} ${source} ERROR_VARIABLE complaint)

function(embed_terminfo name macro)
  execute_process(COMMAND ${INFOCMP_PROGRAM} -x -0 -q -Q2 -A ${compiled} ${name} OUTPUT_VARIABLE entry)
  if(NOT entry MATCHES "b64:[-_+/=A-Za-z0-9]+")
    message(FATAL_ERROR "Cannot compile ${name} of ${source}: ${complaint}")
  endif()
  set_property(SOURCE outer.c APPEND PROPERTY COMPILE_DEFINITIONS ${macro}="${CMAKE_MATCH_0}")
endfunction()

embed_terminfo(lunette-outer TERMINFO_TRUE_COLOR)
embed_terminfo(lunette-outer-256 TERMINFO_256)
