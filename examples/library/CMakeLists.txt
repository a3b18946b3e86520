cmake_minimum_required(VERSION 3.25)
project(colour_a_torus CXX)

set(LOCUS_SOURCE "" CACHE STRING "The git address of Locus")
include(FetchContent)
FetchContent_Declare(locus GIT_REPOSITORY ${LOCUS_SOURCE} GIT_TAG HEAD)
FetchContent_MakeAvailable(locus)

add_executable(colour_a_torus colour_a_torus.cpp)
target_link_libraries(colour_a_torus PRIVATE locus::harness)
