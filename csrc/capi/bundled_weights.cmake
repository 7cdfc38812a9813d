# Turns the bundled model's weights into a header, so that the C library needs no file at run time.
set(model "${PROJECT_SOURCE_DIR}/pyvoice/model/bundled.pvmodel")
set(unpacked "${CMAKE_CURRENT_BINARY_DIR}/bundled")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${model}")
file(ARCHIVE_EXTRACT INPUT "${model}" DESTINATION "${unpacked}")
file(READ "${unpacked}/learnt.bin" weights HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" weights "${weights}")
file(CONFIGURE OUTPUT "${unpacked}/bundled_weights.h" @ONLY
     CONTENT "static const char kBundledWeights[] = \"@weights@\";\n")
target_include_directories(pyvoice PRIVATE "${unpacked}")
