# The player and libneap. The player links the library's code statically, since `neap pack` copies it whole.
set(embedded "")
file(GLOB_RECURSE starter CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/starter/*")
file(GLOB annotations CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/bindings/api/*.lua")
neap_embed(embedded neap_starter_files "${PROJECT_SOURCE_DIR}/examples/starter" ${starter})
neap_embed(embedded neap_api_files "${PROJECT_SOURCE_DIR}/bindings/api" ${annotations})
neap_embed(embedded neap_notices "${PROJECT_SOURCE_DIR}/packaging" "${PROJECT_SOURCE_DIR}/packaging/NOTICES.txt")
target_sources(neap_bindings PRIVATE ${embedded})

add_executable(neap bindings/player/main.c)
target_link_libraries(neap PRIVATE neap_bindings)

# The file of exported functions pulls in the rest.
add_library(neap_library SHARED bindings/c/player/library.c)
target_link_libraries(neap_library PRIVATE neap_bindings)
target_include_directories(neap_library INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/bindings/include>")
set_target_properties(neap_library PROPERTIES OUTPUT_NAME neap EXPORT_NAME neap VERSION ${PROJECT_VERSION}
                                              SOVERSION ${PROJECT_VERSION_MAJOR})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Hidden visibility does not cover the symbols that the linker adds.
  target_link_options(neap_library PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/libneap.map")
endif()

add_executable(neap_embed_example examples/embed/host.c)
target_link_libraries(neap_embed_example PRIVATE neap_library PkgConfig::luajit Threads::Threads)

if(NEAP_SANITIZE MATCHES "address")
  target_sources(neap PRIVATE tests/keep_loaded.c)
  target_sources(neap_embed_example PRIVATE tests/keep_loaded.c)
endif()

include(cmake/Install.cmake)
