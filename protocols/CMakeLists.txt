locus_add_layer(protocols)

target_link_libraries(locus_protocols PUBLIC locus_models)
