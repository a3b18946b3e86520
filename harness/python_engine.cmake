# The library that a Python child loads. It is built into every program that links the harness, so
# it needs no installing, and is always of the same version.
add_library(locus_engine_bytes STATIC)
target_compile_features(locus_engine_bytes PRIVATE cxx_std_20)
set_target_properties(locus_engine_bytes PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(locus_harness INTERFACE locus_engine_bytes)
if(LOCUS_SANITIZE)
  # Python could not load code that needs a sanitizer.
  locus_embed(locus_engine_bytes python_engine /dev/null)
  return()
endif()

add_library(locus_engine MODULE python_engine.cpp without_system.cpp ../actors/without_system.cpp
  ../models/without_system.cpp)
locus_compile_options(locus_engine)
target_compile_options(locus_engine PRIVATE -ffunction-sections -fdata-sections)
target_include_directories(locus_engine PRIVATE $<TARGET_PROPERTY:locus_harness,INCLUDE_DIRECTORIES>)
set_target_properties(locus_engine PROPERTIES UNITY_BUILD ${LOCUS_UNITY})
# The archives are named as files, so that their own libraries, and these very bytes, stay out.
foreach(layer harness actors protocols models)
  target_link_libraries(locus_engine PRIVATE $<TARGET_FILE:locus_${layer}>)
  add_dependencies(locus_engine locus_${layer})
endforeach()
target_link_libraries(locus_engine PRIVATE fmt::fmt ${UTF8PROC_LIBRARY})
set(exports ${CMAKE_CURRENT_BINARY_DIR}/python_engine.map)
file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: locus_run; local: *; };")
target_link_options(locus_engine PRIVATE -s LINKER:--gc-sections,-z,defs,--version-script=${exports})
locus_embed(locus_engine_bytes python_engine $<TARGET_FILE:locus_engine>)
