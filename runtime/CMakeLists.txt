find_path(WEFT_OPENCL_HEADERS CL/cl_icd.h REQUIRED)

weft_library(runtime SOURCES binaries.cpp child_commands.cpp command_buffer.cpp context.cpp device.cpp error.cpp
                             event.cpp executable.cpp image.cpp image_format.cpp in_flight.cpp kernel.cpp memory.cpp
                             nd_range.cpp object.cpp output.cpp program.cpp queue.cpp queue_list.cpp residency.cpp
                             thread_pool.cpp trace.cpp unreported_failure.cpp variants.cpp
             USES weft_client)
target_include_directories(weft_runtime SYSTEM PUBLIC "${WEFT_OPENCL_HEADERS}")
target_compile_definitions(weft_runtime PUBLIC
  CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_0_APIS CL_USE_DEPRECATED_OPENCL_1_1_APIS
  CL_USE_DEPRECATED_OPENCL_1_2_APIS CL_USE_DEPRECATED_OPENCL_2_0_APIS CL_USE_DEPRECATED_OPENCL_2_2_APIS)
