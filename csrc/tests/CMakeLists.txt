find_package(Threads REQUIRED)

foreach(name allocations api fuzz reference threads voice)
  add_executable(test_${name} test_${name}.cpp)
  target_compile_features(test_${name} PRIVATE cxx_std_17)
  target_link_libraries(test_${name} PRIVATE pyvoice::pyvoice pyvoice_warnings Threads::Threads)
  add_test(NAME ${name} COMMAND test_${name})
endforeach()
# The first 1.5 s of examples/male.flac, as 16-bit samples at 16 kHz.
target_compile_definitions(test_voice PRIVATE SPEECH_FILE="${CMAKE_CURRENT_SOURCE_DIR}/male.pcm")

add_executable(test_wav_fuzz test_wav_fuzz.cpp ../audio/pcm_reader.cpp ../audio/reader.cpp ../audio/wav.cpp)
target_include_directories(test_wav_fuzz PRIVATE ../include)
target_link_libraries(test_wav_fuzz PRIVATE pyvoice_core pyvoice_warnings)
add_test(NAME wav_fuzz COMMAND test_wav_fuzz)

add_executable(test_core test_core.cpp)
target_include_directories(test_core PRIVATE ../include)
target_link_libraries(test_core PRIVATE pyvoice_core pyvoice_warnings)
add_test(NAME core COMMAND test_core)
