# Builds the package and the starters of `locus new` into the program.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB_RECURSE modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/locus/*.py)
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/python_package.json)
set(needs ${CMAKE_CURRENT_BINARY_DIR}/library_needs.json)
add_custom_command(OUTPUT ${bundle} ${needs}
  COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/python/bundle.py ${bundle} ${needs}
  DEPENDS ${modules} ${PROJECT_SOURCE_DIR}/python/bundle.py
  VERBATIM)
locus_embed(locus_harness python_package ${bundle})
locus_embed(locus_harness library_needs ${needs})
locus_embed(locus_harness python_boot ${PROJECT_SOURCE_DIR}/python/boot.py)
locus_embed(locus_harness starter_python ${PROJECT_SOURCE_DIR}/examples/python/flood.py)
locus_embed(locus_harness starter_cpp ${PROJECT_SOURCE_DIR}/examples/plugin/flood.cpp)
locus_embed(locus_harness starter_cmake ${PROJECT_SOURCE_DIR}/examples/plugin/CMakeLists.txt)
