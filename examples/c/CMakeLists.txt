cmake_minimum_required(VERSION 3.26)
project(pyvoice_c_example C)

find_package(pyvoice REQUIRED)
add_executable(example main.c)
target_link_libraries(example PRIVATE pyvoice::pyvoice m)
