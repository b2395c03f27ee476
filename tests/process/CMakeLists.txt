add_executable(test_client client.cpp)
set_target_properties(test_client PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(test_client PRIVATE weft_harness)

weft_test(process SOURCES cache_test.cpp clients_test.cpp compiler_test.cpp host_test.cpp library_test.cpp
          USES weft_support)
add_dependencies(test_process test_client)
target_compile_definitions(test_process PRIVATE
  WEFT_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" WEFT_NM="${CMAKE_NM}" WEFT_READELF="${CMAKE_READELF}")
