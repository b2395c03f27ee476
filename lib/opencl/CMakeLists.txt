weft_library(opencl OBJECTS
  SOURCES absent.cpp api.cpp buffer.cpp context.cpp device.cpp device_info.cpp enqueue.cpp enqueue_buffer.cpp
          enqueue_image.cpp enqueue_kernel.cpp event.cpp icd.cpp image.cpp kernel.cpp kernel_info.cpp memory.cpp
          platform.cpp program.cpp program_info.cpp queue.cpp sampler.cpp sharing.cpp svm.cpp
  USES weft_runtime)
if(NOT WIN32)
  target_compile_definitions(weft_opencl PRIVATE "CL_API_ENTRY=__attribute__((visibility(\"default\")))")
endif()
