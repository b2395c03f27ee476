# Instrumenting code without linking the sanitizer's library needs Clang, and a build that has no other sanitizer.
find_path(WEFT_RELACY relacy/relacy.hpp)
if(NOT WEFT_RELACY OR NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang OR WEFT_SANITIZERS)
  return()
endif()

add_custom_command(OUTPUT kernels.o DEPENDS weft-compile instrument.py kernels.cl
  COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/instrument.py" $<TARGET_FILE:weft-compile>
          "${WEFT_CLANG}" "${CMAKE_CURRENT_SOURCE_DIR}/kernels.cl" kernels.o VERBATIM)
set(instrumented scenarios_test.cpp "${PROJECT_SOURCE_DIR}/devices/cpu/pieces.cpp"
                 "${PROJECT_SOURCE_DIR}/runtime/objects/object.cpp")
add_executable(test_weak_memory model.cpp ${instrumented} kernels.o)
set_source_files_properties(${instrumented} PROPERTIES COMPILE_OPTIONS "-fsanitize=thread;-O1")
set_target_properties(test_weak_memory PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests"
                      UNITY_BUILD OFF ENABLE_EXPORTS ON)
target_compile_options(test_weak_memory PRIVATE -fno-sized-deallocation) # Relacy replaces only the other form.
target_include_directories(test_weak_memory PRIVATE "${PROJECT_BINARY_DIR}/headers/cpu")
target_link_libraries(test_weak_memory PRIVATE weft_runtime GTest::gtest_main)
add_test(NAME weak_memory COMMAND test_weak_memory)
set_tests_properties(weak_memory PROPERTIES TIMEOUT 300)
