find_package(fmt REQUIRED)

# The compiler options that all of the project's own code is built with.
function(locus_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Without contraction into FMA, scalar and vector code round alike on every machine.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -ffp-contract=off
    -Wno-missing-field-initializers $<$<BOOL:${LOCUS_WERROR}>:-Werror>
    # GCC 12 reports overlaps in std::string's operator+ that do not exist.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  if(LOCUS_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${LOCUS_SANITIZE} -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=${LOCUS_SANITIZE})
  endif()
endfunction()

# For code that hands messages on. GCC would read one in a single vector load just after writing it
# as two words, which stalls the processor.
function(locus_keep_messages_scalar target)
  target_compile_options(${target} PRIVATE -fno-tree-slp-vectorize)
endfunction()

# Compiles the sources of each folder as one unit, which reads their headers once.
function(locus_join_sources target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} topic)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${topic})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${LOCUS_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# Parses the standard library's heavy headers, and the given ones, once for the whole target.
# Each file still includes what it uses, which scripts/check-includes sees to.
function(locus_precompile_headers target)
  if(LOCUS_UNITY)
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <filesystem> <fstream>
      <functional> <map> <memory> <optional> <set> <span> <string> <unordered_map> <variant>
      <vector> <fmt/format.h> ${ARGN})
  endif()
endfunction()

# For sources that are never slow to run, and are slow to optimise. Not -O0, since the linker may
# give their copy of a function such as std::string's `append` to the whole program.
function(locus_optimise_lightly)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS -Og SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# For sources whose libraries are slow to compile or define macros, which must not reach the others.
function(locus_compile_apart)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Makes the current source folder the library locus_NAME, with headers under locus/NAME/.
# Each layer has an include root of its own, so an include against the arrows does not compile.
# The other arguments are patterns for the sources that need an operating system. A build without
# one has without_system.cpp in their place.
function(locus_add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/${name}/(main|python_engine)\\.cpp$|/(node_modules|commands/playground)/")
  list(JOIN ARGN "|" patterns)
  set(system ${sources})
  list(FILTER system INCLUDE REGEX "/${name}/(${patterns})")
  if(LOCUS_SYSTEM)
    list(FILTER sources EXCLUDE REGEX "/without_system\\.cpp$")
  elseif(ARGN)
    list(REMOVE_ITEM sources ${system})
  endif()
  add_library(locus_${name} STATIC ${sources})
  add_library(locus::${name} ALIAS locus_${name})

  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root}/locus)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/locus/${name} SYMBOLIC)
  target_include_directories(locus_${name} PUBLIC $<BUILD_INTERFACE:${root}>)
  target_link_libraries(locus_${name} PUBLIC fmt::fmt)
  locus_compile_options(locus_${name})
  # Python loads the engines as a library, of which the linker keeps only what they use.
  set_target_properties(locus_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(locus_${name} PRIVATE -fno-semantic-interposition
    -fvisibility-inlines-hidden -ffunction-sections -fdata-sections)
  locus_join_sources(locus_${name})
  # So the units of the rest are the same in both builds, and the compiler's cache serves both.
  foreach(source IN LISTS system)
    if(ARGN)
      get_source_file_property(topic ${source} UNITY_GROUP)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${topic}_system)
    endif()
  endforeach()
endfunction()
