locus_add_layer(protocols)
locus_precompile_headers(locus_protocols)
locus_compile_apart(samplers/arrays/kernels.cpp)
locus_keep_messages_scalar(locus_protocols)

target_link_libraries(locus_protocols PUBLIC locus_models)

find_package(hwy REQUIRED)
target_link_libraries(locus_protocols PRIVATE hwy::hwy)
