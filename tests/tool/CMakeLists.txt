foreach(command compile info install conformance)
  add_test(NAME tool_${command} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${command}_test.py")
  set_tests_properties(tool_${command} PROPERTIES TIMEOUT 300 ENVIRONMENT
    "WEFT_TOOL=$<TARGET_FILE:weft-tool>;WEFT_DROP_IN=${PROJECT_BINARY_DIR}/sdk/lib/libOpenCL.so.1;WEFT_GPU=0")
endforeach()
