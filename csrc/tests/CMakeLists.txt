find_package(Threads REQUIRED)

foreach(name allocations api fuzz reference threads voice)
  add_executable(test_${name} test_${name}.cpp)
  target_compile_features(test_${name} PRIVATE cxx_std_17)
  target_link_libraries(test_${name} PRIVATE pyvoice::pyvoice pyvoice_warnings Threads::Threads)
  add_test(NAME ${name} COMMAND test_${name})
endforeach()
# The first 1.5 s of examples/male.flac, as 16-bit samples at 16 kHz.
target_compile_definitions(test_voice PRIVATE SPEECH_FILE="${CMAKE_CURRENT_SOURCE_DIR}/male.pcm")
