# Each tests/engine/NAME_test.c is a Check suite of its own.
pkg_check_modules(check QUIET IMPORTED_TARGET check)
if(NOT check_FOUND)
  message(STATUS "Check was not found, so the C tests are not built")
  return()
endif()

enable_testing()
add_library(neap_check_main STATIC tests/engine/main.c)
target_link_libraries(neap_check_main PUBLIC neap_engine PkgConfig::check)

file(GLOB suites CONFIGURE_DEPENDS tests/engine/*_test.c)
foreach(source IN LISTS suites)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE neap_check_main)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endforeach()
