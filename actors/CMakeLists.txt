locus_add_layer(actors)
locus_keep_messages_scalar(locus_actors)

find_package(Boost 1.74 REQUIRED)
find_library(CAF_CORE_LIBRARY caf_core REQUIRED)
target_link_libraries(locus_actors PUBLIC locus_protocols PRIVATE Boost::headers ${CAF_CORE_LIBRARY})
