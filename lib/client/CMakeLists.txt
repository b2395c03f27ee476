weft_library(client SOURCES cache.cpp compiler.cpp USES weft_protocol)

file(RELATIVE_PATH library_to_programs "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_BINDIR}")
set_source_files_properties(compiler.cpp PROPERTIES COMPILE_DEFINITIONS
  "WEFT_LIBRARY_TO_PROGRAMS=\"${library_to_programs}\";WEFT_COMPILER_FILE=\"weft-compile${CMAKE_EXECUTABLE_SUFFIX}\"")
