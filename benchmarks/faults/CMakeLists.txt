cmake_minimum_required(VERSION 3.25)
project(partners LANGUAGES CXX)

find_package(locus REQUIRED)
locus_add_plugin(partners partners.cpp)
locus_add_plugin(gossip gossip.cpp)
