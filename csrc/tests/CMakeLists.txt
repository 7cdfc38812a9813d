find_package(Threads REQUIRED)

foreach(name allocations api fuzz reference threads)
  add_executable(test_${name} test_${name}.cpp)
  target_compile_features(test_${name} PRIVATE cxx_std_17)
  target_link_libraries(test_${name} PRIVATE pyvoice::pyvoice pyvoice_warnings Threads::Threads)
  add_test(NAME ${name} COMMAND test_${name})
endforeach()
