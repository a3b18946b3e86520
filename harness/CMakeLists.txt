locus_add_layer(harness)
locus_compile_apart(options/scenario.cpp output/terminal.cpp)

find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(tomlplusplus REQUIRED)
target_link_libraries(locus_harness
  PUBLIC locus_actors nlohmann_json::nlohmann_json
  PRIVATE Boost::headers CLI11::CLI11 spdlog::spdlog tomlplusplus::tomlplusplus)
set_source_files_properties(options/version.cpp PROPERTIES
  COMPILE_DEFINITIONS LOCUS_VERSION="${PROJECT_VERSION}")
# Parsing a command line is never slow, and optimising CLI11 is.
set_source_files_properties(commands/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
# Nor is serving one browser, and optimising Beast is.
set_source_files_properties(lab/http_server.cpp lab/lab.cpp PROPERTIES COMPILE_OPTIONS -O0)
include(web/page.cmake)
include(hosting/embedded.cmake)

add_executable(locus main.cpp)
target_link_libraries(locus PRIVATE locus_harness)
locus_compile_options(locus)
set_target_properties(locus PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
