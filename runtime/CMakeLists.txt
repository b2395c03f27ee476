find_path(WEFT_OPENCL_HEADERS CL/cl_icd.h REQUIRED)

weft_library(runtime SOURCES cache.cpp compiler.cpp context.cpp device.cpp error.cpp event.cpp executable.cpp
                             image_format.cpp kernel.cpp memory.cpp nd_range.cpp object.cpp program.cpp queue.cpp
                             variants.cpp
             USES weft_protocol)
target_include_directories(weft_runtime SYSTEM PUBLIC "${WEFT_OPENCL_HEADERS}")
target_compile_definitions(weft_runtime PUBLIC
  CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_0_APIS CL_USE_DEPRECATED_OPENCL_1_1_APIS
  CL_USE_DEPRECATED_OPENCL_1_2_APIS CL_USE_DEPRECATED_OPENCL_2_0_APIS CL_USE_DEPRECATED_OPENCL_2_2_APIS)

file(RELATIVE_PATH library_to_programs "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_BINDIR}")
set_source_files_properties(compiler.cpp PROPERTIES COMPILE_DEFINITIONS
  "WEFT_LIBRARY_TO_PROGRAMS=\"${library_to_programs}\";WEFT_COMPILER_FILE=\"weft-compile${CMAKE_EXECUTABLE_SUFFIX}\"")
