# Builds the example against an installed neap.
cmake_minimum_required(VERSION 3.21)
project(host LANGUAGES C)

find_package(neap 0.1 REQUIRED)
find_package(Threads REQUIRED)
add_executable(host host.c)
target_link_libraries(host PRIVATE neap::neap Threads::Threads)
