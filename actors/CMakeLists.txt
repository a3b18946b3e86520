locus_add_layer(actors engines/actor engines/delay_line engines/shard_threads remote/)
locus_precompile_headers(locus_actors)
locus_compile_apart(engines/actor_block.cpp engines/actor_group.cpp)
# These read CAF's headers once between them.
set_source_files_properties(remote/caf_node.cpp remote/connection.cpp remote/listener.cpp
  PROPERTIES UNITY_GROUP remote_caf)
# A packet passes through all of these, and as one unit they are inlined into each other.
file(GLOB packet_path link/*.cpp network/wires.cpp synchronizers/*.cpp vertex/*.cpp)
set_source_files_properties(${packet_path} PROPERTIES UNITY_GROUP packet_path)
locus_keep_messages_scalar(locus_actors)

find_package(Boost 1.74 REQUIRED)
target_link_libraries(locus_actors PUBLIC locus_protocols PRIVATE Boost::headers)
if(LOCUS_SYSTEM)
  find_library(CAF_CORE_LIBRARY caf_core REQUIRED)
  find_library(CAF_IO_LIBRARY caf_io REQUIRED)
  find_library(CAF_OPENSSL_LIBRARY caf_openssl REQUIRED)
  find_package(cereal REQUIRED)
  find_package(OpenSSL 3 REQUIRED)
  target_link_libraries(locus_actors PUBLIC cereal::cereal
    PRIVATE ${CAF_OPENSSL_LIBRARY} ${CAF_IO_LIBRARY} ${CAF_CORE_LIBRARY} OpenSSL::SSL)
endif()
