cmake_minimum_required(VERSION 3.26)
project(pyvoice_cython_example C)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pyvoice REQUIRED)

add_custom_command(
  OUTPUT embedded.c
  COMMAND Python::Interpreter -m cython "${CMAKE_CURRENT_SOURCE_DIR}/embedded.pyx" -o embedded.c
  DEPENDS embedded.pyx)
python_add_library(embedded MODULE embedded.c WITH_SOABI)
target_link_libraries(embedded PRIVATE pyvoice::pyvoice)
