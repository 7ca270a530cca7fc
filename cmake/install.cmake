# What `cmake --install` and CPack deliver. Nothing in it knows its prefix, so the tree can be moved.
install(TARGETS lunette DESTINATION bin)

# The primitives for a plain Lua. The binary has its own Lua built in.
install(TARGETS core_module DESTINATION lib/lua/5.4/lunette)
install(FILES lua/lunette/natives.lua lua/lunette/task.lua DESTINATION share/lua/5.4/lunette)
install(DIRECTORY lua/lunette/natives DESTINATION share/lua/5.4/lunette)

# For people and their editors: annotations, example configs, and the rest of share/.
install(DIRECTORY lua config DESTINATION share/lunette)
install(DIRECTORY share/ DESTINATION share/lunette REGEX "/share/+(man|completions|terminfo)$" EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/lunette)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/lunette)

# The binary holds argparse, whose source carries the notice that must go with it.
execute_process(COMMAND ${LUA_PROGRAM} -e "io.write((assert(package.searchpath('argparse', package.path))))"
                OUTPUT_VARIABLE argparse COMMAND_ERROR_IS_FATAL ANY)
file(REAL_PATH ${argparse} argparse)
install(FILES ${argparse} DESTINATION share/doc/lunette/third-party)

set(manual ${CMAKE_BINARY_DIR}/lunette.1)
install(CODE "execute_process(
  COMMAND [[${LUA_PROGRAM}]] cmake/manual.lua [[$<TARGET_FILE:lunette>]] share/man/lunette.1.in [[${manual}]]
  WORKING_DIRECTORY [[${PROJECT_SOURCE_DIR}]] COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${manual} DESTINATION share/man/man1)

install(FILES share/completions/lunette.bash DESTINATION share/bash-completion/completions RENAME lunette)
install(FILES share/completions/lunette.fish DESTINATION share/fish/vendor_completions.d)
# Under /usr, Debian's zsh looks only in the second.
foreach(folder site-functions vendor-completions)
  install(FILES share/completions/lunette.zsh DESTINATION share/zsh/${folder} RENAME _lunette)
endforeach()

set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_FILE_NAME lunette-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The lunette project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "terminal multiplexer that is scripted in Lua")
set(CPACK_PACKAGE_DESCRIPTION "lunette runs programs in panes, windows and sessions that outlive the terminal.
Keys, layouts and automation are written in Lua.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Lua modules are loaded at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "lua-cjson, lua-luv, lua-yaml")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS lua5.4)
include(CPack)
