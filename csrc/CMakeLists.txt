# The core, as a static library with no Python in it, and the C API over it.

add_library(pyvoice_options INTERFACE)
target_compile_features(pyvoice_options INTERFACE cxx_std_17)
target_include_directories(pyvoice_options INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(pyvoice_options INTERFACE -fno-math-errno)

add_library(pyvoice_warnings INTERFACE)
target_compile_options(pyvoice_warnings INTERFACE -Wall -Wextra $<$<BOOL:${PYVOICE_WERROR}>:-Werror>)

file(GLOB core_sources CONFIGURE_DEPENDS *.cpp base/*.cpp tables/*.cpp transforms/*.cpp
     resampling/*.cpp measures/*.cpp features/*.cpp voice/*.cpp)
add_library(pyvoice_core STATIC ${core_sources})
target_link_libraries(pyvoice_core PUBLIC pyvoice_options PRIVATE pyvoice_warnings)
# Tables come out the same on every processor.
target_compile_options(pyvoice_core PRIVATE -ffp-contract=off)

function(add_kernels isa)
  string(TOUPPER "${isa}" upper)
  add_library(pyvoice_${isa} OBJECT kernels/table.cpp kernels/signal_table.cpp)
  target_link_libraries(pyvoice_${isa} PRIVATE pyvoice_options pyvoice_warnings)
  target_compile_definitions(pyvoice_${isa} PRIVATE PV_ISA=${isa} PV_ISA_${upper})
  target_compile_options(pyvoice_${isa} PRIVATE -ffp-contract=fast ${ARGN})
  target_sources(pyvoice_core PRIVATE $<TARGET_OBJECTS:pyvoice_${isa}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  # With so few registers, GCC spills less if it orders instructions before it assigns them.
  add_kernels(sse2 "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
  add_kernels(avx2 -mavx2 -mfma)
  add_kernels(avx512 -mavx512f -mavx512dq -mavx512vl -mavx512bw -mfma)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  add_kernels(neon)
else()
  message(FATAL_ERROR "pyvoice supports x86-64 and 64-bit Arm, not ${CMAKE_SYSTEM_PROCESSOR}")
endif()

add_library(pyvoice SHARED capi/extractors.cpp capi/library.cpp capi/streams.cpp capi/voices.cpp)
include(capi/bundled_weights.cmake)
add_library(pyvoice::pyvoice ALIAS pyvoice)
target_link_libraries(pyvoice PRIVATE pyvoice_core pyvoice_warnings)
target_include_directories(pyvoice PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_definitions(pyvoice PRIVATE PV_VERSION="${PYVOICE_FULL_VERSION}")
