find_package(GTest REQUIRED CONFIG)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Tests spend longer in the C++ compiler than running, so they are not optimised.
add_compile_options(-O0)
if(WEFT_SANITIZERS)
  add_compile_options(-fno-sanitize=function) # They have names of their own for the extensions' handles.
endif()

# The tests in gpu/ turn the GPUs on again.
set(WEFT_TEST_ENVIRONMENT
    "WEFT_GPU=0"
    "WEFT_STRICT=1"
    "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/vendors"
    "WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache")

# weft_test_program(NAME SOURCES file... [USES target...])
#
# Builds the GoogleTest program build/tests/test_NAME on tests/harness.
# It reaches the driver in the build tree through the system's ICD loader, or on Windows as the drop-in OpenCL.dll.
function(weft_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_executable(test_${name} ${arg_SOURCES})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_link_libraries(test_${name} PRIVATE weft_test_main ${arg_USES})
endfunction()

# The same, and makes it the CTest test NAME. With LEAVES_PROGRAMS, it saves the programs that it builds, for
# gpu/ptx_test.py.
function(weft_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg LEAVES_PROGRAMS "" "")
  weft_test_program(${name} ${arg_UNPARSED_ARGUMENTS})
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${WEFT_TEST_ENVIRONMENT}" TIMEOUT 900)
  if(arg_LEAVES_PROGRAMS AND NOT CMAKE_CROSSCOMPILING)
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT "WEFT_TEST_PROGRAMS=${PROJECT_BINARY_DIR}/tests/programs")
    set_property(TEST ${name} PROPERTY FIXTURES_SETUP programs)
    set_property(TEST ${name} PROPERTY FIXTURES_REQUIRED no_programs)
  endif()
endfunction()
add_test(NAME remove_old_programs COMMAND "${CMAKE_COMMAND}" -E rm -rf "${PROJECT_BINARY_DIR}/tests/programs")
set_property(TEST remove_old_programs PROPERTY FIXTURES_SETUP no_programs)

# The newest level needs no run of its own.
set(older_isa_levels ${WEFT_ISA_LEVELS})
list(POP_BACK older_isa_levels)

# weft_test_at(NAME LEVEL FILTER)
#
# If the processor has such a level, runs some of test_NAME again with the instruction set capped at LEVEL.
function(weft_test_at name level filter)
  if(level IN_LIST older_isa_levels)
    add_test(NAME ${name}_${level} COMMAND test_${name} --gtest_filter=${filter})
    set_tests_properties(${name}_${level} PROPERTIES
                         ENVIRONMENT "${WEFT_TEST_ENVIRONMENT};WEFT_MAX_ISA=${level}" TIMEOUT 900)
  endif()
endfunction()

# weft_test_as_spirv(NAME LEVEL FILTER)
#
# Runs some of test_NAME again, with its sources translated to SPIR-V at -O0 or -O2. See harness/spirv.h.
function(weft_test_as_spirv name level filter)
  if(NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
    add_test(NAME ${name}_spirv${level} COMMAND test_${name} --gtest_filter=${filter})
    set_tests_properties(${name}_spirv${level} PROPERTIES
                         ENVIRONMENT "${WEFT_TEST_ENVIRONMENT};WEFT_TEST_SPIRV=${level}" TIMEOUT 900)
  endif()
endfunction()

# weft_slice(TEST TARGET...)
#
# Adds a test of this folder to those that CI runs on every target, with what must be built for it.
add_custom_target(slice)
add_dependencies(slice weft_driver sdk weft-compile)
function(weft_slice test)
  set_property(TEST ${test} APPEND PROPERTY LABELS slice)
  add_dependencies(slice ${ARGN})
endfunction()

add_subdirectory(harness)
add_subdirectory(frontend)
add_subdirectory(kernels)
add_subdirectory(hard_kernels)
if(WEFT_REFERENCE_TESTS)
  add_subdirectory(maths)
  add_subdirectory(builtins)
  add_subdirectory(generator)
endif()
add_subdirectory(api)
add_subdirectory(extensions)
add_subdirectory(abi)
add_subdirectory(examples)
add_subdirectory(binaries)
add_subdirectory(runtime)
add_subdirectory(events)
add_subdirectory(process)
# These test the compiler's own code, or start the programs of a Linux host on the driver.
if(NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
  add_subdirectory(gpu)
  add_subdirectory(minimal_device)
  add_subdirectory(tool)
  if(NOT WEFT_HOST_COMPILER)
    add_subdirectory(compiler)
    add_subdirectory(fuzz)
  endif()
endif()
