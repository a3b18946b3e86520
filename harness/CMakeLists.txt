locus_add_layer(harness
  "hosting/(child_|debugger|line_child|plugin_loader|process|python_child|run_order|vitals)"
  checking/grading/ checking/synthesis/ experiments/ lab/ maelstrom/
  "commands/(grade|lab|maelstrom|sweep|synthesize|workers)/" commands/readers/worker_ commands/system_)
locus_precompile_headers(locus_harness <nlohmann/json.hpp>)
locus_compile_apart(options/scenario_file.cpp hosting/run_order.cpp)

find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
target_link_libraries(locus_harness
  PUBLIC locus_actors nlohmann_json::nlohmann_json
  PRIVATE Boost::headers CLI11::CLI11 tomlplusplus::tomlplusplus)
# CaDiCaL can start other programs, to read compressed files.
if(LOCUS_SYSTEM)
  find_library(CADICAL_LIBRARY cadical REQUIRED)
  target_link_libraries(locus_harness PRIVATE ${CADICAL_LIBRARY})
endif()
set_source_files_properties(options/version.cpp PROPERTIES
  COMPILE_DEFINITIONS LOCUS_VERSION="${PROJECT_VERSION}")
locus_optimise_lightly(commands/command_line.cpp lab/http_server.cpp)
include(web/page.cmake)
include(hosting/embedded.cmake)
if(LOCUS_SYSTEM)
  include(python_engine.cmake)
endif()
include(playground.cmake)
if(EMSCRIPTEN)
  return()
endif()

add_executable(locus main.cpp)
target_link_libraries(locus PRIVATE locus_harness)
locus_compile_options(locus)
set_target_properties(locus PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
