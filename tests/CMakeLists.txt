find_package(Catch2 2 REQUIRED)

add_library(locus_test_support OBJECT support/main.cpp support/files.cpp support/program.cpp)
locus_precompile_headers(locus_test_support <catch2/catch.hpp> <nlohmann/json.hpp>)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(locus_test_support PUBLIC Catch2::Catch2 fmt::fmt)
target_include_directories(locus_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(locus_test_support PUBLIC CATCH_CONFIG_FAST_COMPILE)
locus_compile_options(locus_test_support)

# These cases run the same code as others, only on far more samples or vertices.
if(LOCUS_SANITIZE)
  set(test_filter "~[slow]")
endif()

# One program for each topic folder: tests/models/graph becomes test_models_graph.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM test_sources REPLACE "/[^/]*$" "" OUTPUT_VARIABLE topics)
list(REMOVE_DUPLICATES topics)
foreach(topic IN LISTS topics)
  string(REGEX MATCH "^[a-z]+" layer ${topic})
  string(REPLACE "/" "_" name ${topic})
  file(GLOB sources CONFIGURE_DEPENDS ${topic}/*.cpp)
  add_executable(test_${name} ${sources})
  # A protocol is tested by running it, which takes an engine.
  string(REPLACE protocols actors layer ${layer})
  target_link_libraries(test_${name} PRIVATE locus_${layer} locus_test_support)
  # Most of a test's time is spent in the optimised libraries, and this compiles far sooner.
  target_compile_options(test_${name} PRIVATE -O0)
  # The linker keeps the first copy of an inline function, which must be the optimised one.
  foreach(library models protocols actors harness)
    target_link_options(test_${name} PRIVATE
      LINKER:--whole-archive,$<TARGET_FILE:locus_${library}>,--no-whole-archive)
    if(library STREQUAL layer)
      break()
    endif()
  endforeach()
  locus_compile_options(test_${name})
  locus_join_sources(test_${name})
  if(LOCUS_UNITY)
    target_precompile_headers(test_${name} REUSE_FROM locus_test_support)
  endif()
  if(layer STREQUAL harness)
    add_dependencies(test_${name} locus)
  endif()
  add_test(NAME ${name} COMMAND test_${name} "~[optional]${test_filter}"
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  string(APPEND optional_cases "add_optional_cases(${name} \"$<TARGET_FILE:test_${name}>\" "
    "\"${test_filter}\" \"${PROJECT_SOURCE_DIR}\")\n")
endforeach()
file(GENERATE OUTPUT optional_cases.cmake CONTENT "${optional_cases}")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES
  ${CMAKE_CURRENT_SOURCE_DIR}/support/optional_cases.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/optional_cases.cmake)
target_compile_options(locus_test_support PRIVATE -O0)

set_tests_properties(harness_explore harness_commands harness_hosting PROPERTIES COST 100)

add_executable(colour_a_torus ${PROJECT_SOURCE_DIR}/examples/library/colour_a_torus.cpp)
target_link_libraries(colour_a_torus PRIVATE locus::harness)
add_test(NAME library_example COMMAND colour_a_torus)

add_test(NAME layers COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/structure/layers_test.py)

# Debian's NumPy and cloudpickle belong to its own Python, which need not be the first on the PATH.
find_program(LOCUS_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB python_tests CONFIGURE_DEPENDS python/*_test.py)
foreach(file IN LISTS python_tests)
  get_filename_component(name ${file} NAME_WE)
  string(REGEX REPLACE "(.*)_test" "python_\\1" name ${name})
  add_test(NAME ${name}
    COMMAND ${CMAKE_COMMAND} -E env LOCUS_PROGRAM=$<TARGET_FILE:locus>
            PYTHONPATH=${PROJECT_SOURCE_DIR}/python ${LOCUS_TEST_PYTHON} -B ${file}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
if(LOCUS_SANITIZE)
  # Such a build has no engine for Python to load.
  set_tests_properties(python_engine PROPERTIES DISABLED ON)
endif()

# The lab is tested in Chromium and Firefox. One test at a time may install what they all need.
file(GLOB browser_tests CONFIGURE_DEPENDS browser/*.test.ts)
foreach(file IN LISTS browser_tests)
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME browser_${name}
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/test-browser $<TARGET_FILE:locus> ${name})
  # They run one after another, so they start first.
  set_tests_properties(browser_${name} PROPERTIES RESOURCE_LOCK browser LABELS browser COST 1000)
endforeach()
