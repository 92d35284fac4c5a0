# find_package(neap) gives neap::neap. It brings LuaJIT along, whose API a native function uses.
include(CMakeFindDependencyMacro)
find_dependency(PkgConfig)
pkg_check_modules(neap_luajit QUIET IMPORTED_TARGET luajit)
if(NOT neap_luajit_FOUND)
  set(neap_FOUND FALSE)
  set(neap_NOT_FOUND_MESSAGE "neap needs LuaJIT with its headers (libluajit-5.1-dev on Debian)")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/neap-targets.cmake")
set_property(TARGET neap::neap APPEND PROPERTY INTERFACE_LINK_LIBRARIES PkgConfig::neap_luajit)
