option(LUNETTE_PORTABLE "On Linux, take the plain POSIX paths that macOS takes" OFF)

# cmake/cross/natives builds the windows folder.
if(APPLE)
  set(system unix/*.c macos/*.c portable/*.c)
elseif(LUNETTE_PORTABLE)
  set(system unix/*.c linux/process.c linux/mark.c portable/*.c)
else()
  set(system unix/*.c linux/*.c)
endif()
file(GLOB system CONFIGURE_DEPENDS ${system})

lunette_folder(proc base PkgConfig::UV)
target_sources(proc PRIVATE ${system})
