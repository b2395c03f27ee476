# Some of these tests need NumPy and Pillow, which are installed for Debian's Python.
find_program(WEFT_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

foreach(subject cache check compile conformance debugger doctor exec info install manual mpi neighbours package run spirv)
  add_test(NAME tool_${subject} COMMAND "${WEFT_SYSTEM_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${subject}_test.py")
  set_tests_properties(tool_${subject} PROPERTIES TIMEOUT 300 ENVIRONMENT
    "WEFT_TOOL=$<TARGET_FILE:weft-tool>;WEFT_DROP_IN=${PROJECT_BINARY_DIR}/sdk/lib/libOpenCL.so.1;WEFT_GPU=0")
  set_property(TEST tool_${subject} APPEND PROPERTY ENVIRONMENT "WEFT_SANITIZERS=${WEFT_SANITIZERS}")
endforeach()
set_tests_properties(tool_package PROPERTIES TIMEOUT 1800)
