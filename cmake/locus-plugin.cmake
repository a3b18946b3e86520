# locus_add_plugin(NAME SOURCE...) builds NAME.so, for `locus run --protocol`.
function(locus_add_plugin name)
  # The prefix leaves users free to choose a name that CMake reserves, such as "test".
  add_library(plugin_${name} MODULE ${ARGN})
  target_link_libraries(plugin_${name} PRIVATE locus::plugin)
  # With hidden symbols, the copies that --audit loads share no variable.
  set_target_properties(plugin_${name} PROPERTIES OUTPUT_NAME ${name} PREFIX ""
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(plugin_${name} PRIVATE $<$<CONFIG:>:-O2>)
endfunction()
