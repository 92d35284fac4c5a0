# Finds every library, and names all that are missing at once.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

set(missing "")
set(NEAP_ENGINE_LIBRARIES Threads::Threads m)
foreach(name IN ITEMS luajit sdl2 SDL2_image SDL2_ttf sndfile libpng libuv jansson expat zlib libzstd)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET ${name})
  if(NOT ${name}_FOUND)
    list(APPEND missing ${name})
  elseif(NOT name STREQUAL "luajit")
    list(APPEND NEAP_ENGINE_LIBRARIES PkgConfig::${name})
  endif()
endforeach()

find_library(NEAP_CHIPMUNK chipmunk)
if(NOT NEAP_CHIPMUNK)
  list(APPEND missing chipmunk)
endif()
list(APPEND NEAP_ENGINE_LIBRARIES ${NEAP_CHIPMUNK})

find_file(NEAP_FONT DejaVuSans.ttf PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF truetype)
if(NOT NEAP_FONT)
  list(APPEND missing "DejaVuSans.ttf (or set NEAP_FONT)")
endif()
get_filename_component(NEAP_FONT_FOLDER "${NEAP_FONT}" DIRECTORY)

if(missing)
  list(JOIN missing ", " names)
  message(FATAL_ERROR "neap needs these, with their headers: ${names}")
endif()
