# The engine of the playground: the build without system services, and those parts of the lab, of
# grading and of synthesis that need none. scripts/build-playground makes a site of it.
file(GLOB own CONFIGURE_DEPENDS commands/playground/*.cpp)
if(NOT EMSCRIPTEN)
  # Never built. It gives the linter their flags.
  add_library(locus_playground OBJECT EXCLUDE_FROM_ALL ${own})
  target_link_libraries(locus_playground PRIVATE locus_harness)
  locus_compile_options(locus_playground)
  locus_join_sources(locus_playground)
  return()
endif()

file(GLOB borrowed CONFIGURE_DEPENDS checking/synthesis/*.cpp commands/synthesize/*.cpp)
foreach(name checking/grading/grade_report checking/grading/marks checking/grading/places
    commands/grade/assignment commands/lab/lab_request commands/lab/permissions lab/lab_run
    lab/print_log)
  list(APPEND borrowed ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp)
endforeach()
add_executable(locus_playground ${own} ${borrowed})
target_link_libraries(locus_playground PRIVATE locus_harness cadical)
locus_compile_options(locus_playground)
set_target_properties(locus_playground PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  OUTPUT_NAME engine SUFFIX .mjs RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(calls ${CMAKE_CURRENT_BINARY_DIR}/page_calls.js)
# Its files have no extended attributes.
set(lines "addToLibrary({getxattr: () => -1, setxattr: () => -1});\n")
foreach(call tell start_python ask_python end_python)
  string(APPEND lines "addToLibrary({page_${call}: (...all) => Module.page.${call}(...all)});\n")
endforeach()
file(CONFIGURE OUTPUT ${calls} CONTENT "${lines}")
# Above -O1 the link would run Binaryen, of which conda-forge has too old a version.
target_link_options(locus_playground PRIVATE -O1 --no-entry --js-library=${calls}
  LINKER:--strip-all -sENVIRONMENT=web -sDYNAMIC_EXECUTION=0 -sASSERTIONS=0
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sSTACK_SIZE=8MB
  -sEXPORTED_RUNTIME_METHODS=FS,HEAPU8,UTF8ToString,stringToNewUTF8
  -sEXPORTED_FUNCTIONS=_free,_locus_serve,_locus_menus,_locus_python_package,_locus_answer_room,_locus_print_room)
