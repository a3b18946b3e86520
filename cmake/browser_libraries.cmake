# The libraries for WebAssembly, in the versions that the native program has: Debian's headers, and
# those of its source packages that scripts/build-playground has put in LOCUS_SOURCES.
enable_language(C)
add_compile_options(-fwasm-exceptions -msimd128 -Qunused-arguments)
add_link_options(-fwasm-exceptions)

# /usr/include as a whole would bring the machine's C library.
set(headers ${PROJECT_BINARY_DIR}/include/libraries)
file(MAKE_DIRECTORY ${headers})
foreach(name boost cadical.hpp CLI eigen3/Eigen fmt hwy nlohmann pugiconfig.hpp pugixml.hpp toml++
    utf8proc.h)
  cmake_path(GET name FILENAME link)
  file(CREATE_LINK /usr/include/${name} ${headers}/${link} SYMBOLIC)
endforeach()
include_directories(SYSTEM ${headers})

# Random123 refuses a processor that it has not heard of. The tests compare its numbers.
file(COPY /usr/include/Random123 DESTINATION ${headers} PATTERN gccfeatures.h EXCLUDE)
file(READ /usr/include/Random123/features/gccfeatures.h features)
string(REPLACE "#if !defined(__x86_64__) &&" "#if !defined(__wasm__) &&" features "${features}")
file(CONFIGURE OUTPUT ${headers}/Random123/features/gccfeatures.h CONTENT "${features}" @ONLY)
add_compile_definitions(R123_USE_MULHILO64_C99=1)
# These two are older than the compiler and its library.
add_compile_definitions(FMT_CONSTEVAL= BOOST_NO_CXX98_FUNCTION_BASE)

function(locus_build_library name)
  list(TRANSFORM ARGN PREPEND ${LOCUS_SOURCES}/)
  file(GLOB sources ${ARGN})
  # CaDiCaL's programs, and its interfaces for C.
  list(FILTER sources EXCLUDE REGEX "/(cadical|mobical|ccadical|ipasir)\\.cpp$")
  add_library(${name} STATIC ${sources})
  target_compile_options(${name} PRIVATE -w)
  target_compile_features(${name} PRIVATE cxx_std_17)
endfunction()
locus_build_library(fmt fmtlib/src/format.cc)
locus_build_library(hwy highway/hwy/targets.cc highway/hwy/per_target.cc)
locus_build_library(pugixml pugixml/src/pugixml.cpp)
locus_build_library(utf8proc utf8proc/utf8proc.c)
locus_build_library(cadical cadical/src/*.cpp)
target_compile_definitions(cadical PRIVATE NBUILD NDEBUG NUNLOCKED QUIET)
set_target_properties(cadical PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Each has a private name that another file has too.
set_source_files_properties(${LOCUS_SOURCES}/cadical/src/compact.cpp
  ${LOCUS_SOURCES}/cadical/src/lookahead.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
foreach(name fmt hwy pugixml)
  add_library(${name}::${name} ALIAS ${name})
endforeach()
foreach(name Boost::headers CLI11::CLI11 Eigen3::Eigen nlohmann_json::nlohmann_json
    tomlplusplus::tomlplusplus)
  add_library(${name} INTERFACE IMPORTED GLOBAL)
endforeach()

# So the searches for them succeed at once.
foreach(name Boost CLI11 Eigen3 fmt hwy nlohmann_json pugixml tomlplusplus)
  file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${name}Config.cmake "")
  file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${name}ConfigVersion.cmake
    "set(PACKAGE_VERSION_COMPATIBLE TRUE)")
endforeach()
set(UTF8PROC_LIBRARY utf8proc)
set(D3_MODULES /usr/share/nodejs)
