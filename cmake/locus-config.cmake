# Gives locus_add_plugin, the library locus::plugin and the program locus::locus.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
include(${CMAKE_CURRENT_LIST_DIR}/locus-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/locus-plugin.cmake)
