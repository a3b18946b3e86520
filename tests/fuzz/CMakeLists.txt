# The libFuzzer targets: a project of its own, because it needs Clang. scripts/fuzz builds it.
cmake_minimum_required(VERSION 3.25)
project(locus_fuzz LANGUAGES CXX)

find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
find_library(CGRAPH_LIBRARY cgraph REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

get_filename_component(root ${PROJECT_SOURCE_DIR}/../.. ABSOLUTE)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${root} ${PROJECT_BINARY_DIR}/include/locus SYMBOLIC)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS
  ${root}/models/base/*.cpp ${root}/models/gibbs/*.cpp
  ${root}/models/graph/*.cpp ${root}/models/readers/*.cpp ${root}/models/formats/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(spanning_trees|parallel)\\.cpp$")
add_library(parsers STATIC ${sources} ${root}/harness/options/units.cpp)
target_include_directories(parsers PUBLIC ${PROJECT_BINARY_DIR}/include)
target_compile_features(parsers PUBLIC cxx_std_20)
target_compile_definitions(parsers PUBLIC
  FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION _GLIBCXX_ASSERTIONS)
target_compile_options(parsers PUBLIC -O1 -gline-tables-only
  -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_link_options(parsers PUBLIC -fsanitize=fuzzer,address,undefined)
target_link_libraries(parsers PUBLIC fmt::fmt pugixml::pugixml ${CGRAPH_LIBRARY} ${UTF8PROC_LIBRARY})

file(GLOB targets CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS targets)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE parsers)
endforeach()
