cmake_minimum_required(VERSION 3.26...4.0)
project(pyvoice LANGUAGES CXX)

option(PYVOICE_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_subdirectory(csrc)

if(SKBUILD)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.SABIModule)
  find_package(Cython MODULE REQUIRED)
  include(UseCython)
  cython_transpile(pyvoice/_core/native.pyx LANGUAGE CXX OUTPUT_VARIABLE binding
                   CYTHON_ARGS -I "${CMAKE_CURRENT_SOURCE_DIR}")
  python_add_library(native MODULE "${binding}" WITH_SOABI USE_SABI 3.11)
  target_include_directories(native PRIVATE pyvoice/_core)
  target_link_libraries(native PRIVATE pyvoice_core pyvoice_warnings)
  install(TARGETS native DESTINATION pyvoice/_core)
endif()
