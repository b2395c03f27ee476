find_package(GTest REQUIRED CONFIG)
find_package(OpenCL REQUIRED)

# Tests spend longer in the C++ compiler than running, so they are not optimised.
add_compile_options(-O0)

set(WEFT_TEST_ENVIRONMENT
    "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/vendors"
    "WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache")

# weft_test(NAME SOURCES file... [USES target...])
#
# Builds the GoogleTest program build/tests/test_NAME on tests/harness, and makes it the CTest test NAME.
# It reaches the driver in the build tree through the system's ICD loader.
function(weft_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_executable(test_${name} ${arg_SOURCES})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_link_libraries(test_${name} PRIVATE weft_test_main ${arg_USES})
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${WEFT_TEST_ENVIRONMENT}" TIMEOUT 900)
endfunction()

add_subdirectory(harness)
add_subdirectory(frontend)
add_subdirectory(kernels)
add_subdirectory(compiler)
add_subdirectory(hard_kernels)
add_subdirectory(maths)
add_subdirectory(builtins)
add_subdirectory(generator)
add_subdirectory(tool)
add_subdirectory(api)
add_subdirectory(process)
add_subdirectory(binaries)
add_subdirectory(runtime)
