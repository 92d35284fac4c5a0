cmake_minimum_required(VERSION 3.21)
project(neap VERSION 0.1.0 LANGUAGES C DESCRIPTION "A 2D game engine whose games are written in Lua")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(NEAP_WERROR "Treat warnings as errors" OFF)
set(NEAP_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

add_compile_definitions(_GNU_SOURCE NEAP_VERSION="${PROJECT_VERSION}")
# Fused multiply-adds would make results, and so replays, depend on the compiler's mood.
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -ffp-contract=off)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_compile_options(-fno-plt) # Resuming a task is mostly short calls into LuaJIT's library.
endif()
if(NEAP_WERROR)
  add_compile_options(-Werror)
endif()
if(NEAP_SANITIZE)
  add_compile_options(-fsanitize=${NEAP_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${NEAP_SANITIZE})
endif()

include(cmake/Dependencies.cmake)
include(cmake/Generate.cmake)

file(GLOB_RECURSE ENGINE_SOURCES CONFIGURE_DEPENDS engine/*.c)
neap_embed(ENGINE_SOURCES neap_default_font "${NEAP_FONT_FOLDER}" "${NEAP_FONT}")
add_library(neap_engine STATIC ${ENGINE_SOURCES})
target_include_directories(neap_engine PUBLIC engine)
target_link_libraries(neap_engine PUBLIC ${NEAP_ENGINE_LIBRARIES})

file(GLOB_RECURSE BINDING_SOURCES CONFIGURE_DEPENDS bindings/c/*.c)
neap_generate_runtime(BINDING_SOURCES)
add_library(neap_bindings STATIC ${BINDING_SOURCES})
target_include_directories(neap_bindings PUBLIC bindings/c bindings/include)
target_link_libraries(neap_bindings PUBLIC neap_engine PkgConfig::luajit)

include(cmake/Player.cmake)
include(cmake/Tests.cmake)
