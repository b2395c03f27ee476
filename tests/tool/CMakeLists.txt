find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(command info conformance)
  add_test(NAME tool_${command} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${command}_test.py")
  set_tests_properties(tool_${command} PROPERTIES ENVIRONMENT "WEFT_TOOL=$<TARGET_FILE:weft-tool>" TIMEOUT 300)
endforeach()
