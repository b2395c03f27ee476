set(build_folder "${PROJECT_BINARY_DIR}")
set(emulator "")
if(CMAKE_CROSSCOMPILING AND WIN32)
  # Wine maps the Linux file system to drive Z:. A Windows program under Wine needs no emulator to start another.
  string(PREPEND build_folder Z:)
elseif(CMAKE_CROSSCOMPILING)
  set(emulator "${PROJECT_BINARY_DIR}/emulate")
endif()

string(COMPARE NOTEQUAL "${WEFT_SANITIZERS}" "" sanitized)

weft_library(harness SOURCES advertised.cpp handles.cpp patterns.cpp programs.cpp session.cpp spirv.cpp
             USES OpenCL::OpenCL GTest::gmock weft_support)
target_compile_definitions(weft_harness PUBLIC
  CL_TARGET_OPENCL_VERSION=300
  CL_USE_DEPRECATED_OPENCL_1_0_APIS CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS
  CL_USE_DEPRECATED_OPENCL_2_2_APIS
  WEFT_SANITIZED=${sanitized} WEFT_EMULATOR="${emulator}" WEFT_BUILD_FOLDER="${build_folder}" WEFT_PROGRAM_SUFFIX="${CMAKE_EXECUTABLE_SUFFIX}")

add_library(weft_test_main OBJECT main.cpp)
target_link_libraries(weft_test_main PUBLIC weft_harness)
