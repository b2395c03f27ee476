add_executable(test_runtime address_claims_test.cpp contest_test.cpp variants_test.cpp)
set_target_properties(test_runtime PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(test_runtime PRIVATE weft_runtime GTest::gmock_main)
add_test(NAME runtime COMMAND test_runtime)
set_tests_properties(runtime PROPERTIES TIMEOUT 300)

weft_test(launch_facts SOURCES launch_facts_test.cpp)
