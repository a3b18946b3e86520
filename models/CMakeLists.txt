locus_add_layer(models base/parallel formats/dot.cpp)
locus_precompile_headers(locus_models)
locus_compile_apart(base/residues.cpp exact/integer_count.cpp exact/dimers.cpp exact/embedding.cpp
  graph/spanning_trees.cpp formats/dot.cpp)

find_package(Boost 1.74 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
target_link_libraries(locus_models PRIVATE
  Boost::headers Eigen3::Eigen nlohmann_json::nlohmann_json pugixml::pugixml ${UTF8PROC_LIBRARY})
if(LOCUS_SYSTEM)
  find_package(Threads REQUIRED)
  find_library(CGRAPH_LIBRARY cgraph REQUIRED)
  target_link_libraries(locus_models PUBLIC Threads::Threads PRIVATE ${CGRAPH_LIBRARY})
endif()
