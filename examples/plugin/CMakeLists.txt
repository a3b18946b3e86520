cmake_minimum_required(VERSION 3.25)
project(flood LANGUAGES CXX)

find_package(locus REQUIRED)
locus_add_plugin(flood flood.cpp)
