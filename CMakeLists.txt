cmake_minimum_required(VERSION 3.25)
project(locus VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "An actor-based emulator of asynchronous networks for the LOCAL model")

option(LOCUS_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LOCUS_WERROR "Treat warnings as errors" OFF)
set(LOCUS_SANITIZE "" CACHE STRING "Value for -fsanitize, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/layers.cmake)
include(cmake/embed.cmake)
add_subdirectory(models)
add_subdirectory(protocols)
add_subdirectory(actors)
add_subdirectory(harness)
include(cmake/package.cmake)

if(LOCUS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
