weft_library(harness SOURCES handles.cpp session.cpp USES OpenCL::OpenCL GTest::gmock)
target_compile_definitions(weft_harness PUBLIC
  CL_TARGET_OPENCL_VERSION=300
  CL_USE_DEPRECATED_OPENCL_1_0_APIS CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS
  CL_USE_DEPRECATED_OPENCL_2_2_APIS
  WEFT_EMULATOR="$<$<BOOL:${CMAKE_CROSSCOMPILING}>:${PROJECT_BINARY_DIR}/emulate>"
  WEFT_BUILD_FOLDER="${PROJECT_BINARY_DIR}")

add_library(weft_test_main OBJECT main.cpp)
target_link_libraries(weft_test_main PUBLIC weft_harness)
