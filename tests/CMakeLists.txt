find_package(GTest REQUIRED CONFIG)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# The tests take longer to compile than to run, so they are built without optimisation.
add_compile_options(-O0)
if(WEFT_SANITIZERS)
  # The tests declare their own types for the extensions' handles, which this sanitizer would report at each call.
  add_compile_options(-fno-sanitize=function)
endif()

# The environment of every test. It hides GPUs, and the tests in gpu/ override that with WEFT_GPU=1.
set(WEFT_TEST_ENVIRONMENT
    "WEFT_GPU=0"
    "WEFT_STRICT=1"
    "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/vendors"
    "WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache")

# weft_test_program(NAME SOURCES file... [USES target...])
#
# Builds the GoogleTest executable build/tests/test_NAME, linked with tests/harness.
# It loads the build tree's driver through the system's ICD loader, or on Windows as the drop-in OpenCL.dll.
function(weft_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_executable(test_${name} ${arg_SOURCES})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_link_libraries(test_${name} PRIVATE weft_test_main ${arg_USES})
endfunction()

# weft_test(NAME [SAVES_PROGRAMS] SOURCES file... [USES target...])
#
# Calls weft_test_program, and registers the executable as the CTest test NAME. With SAVES_PROGRAMS, the test saves
# the OpenCL programs that it builds, and gpu/ptx_test.py compiles them to PTX.
function(weft_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg SAVES_PROGRAMS "" "")
  weft_test_program(${name} ${arg_UNPARSED_ARGUMENTS})
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${WEFT_TEST_ENVIRONMENT}" TIMEOUT 900)
  if(arg_SAVES_PROGRAMS AND NOT CMAKE_CROSSCOMPILING)
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT "WEFT_TEST_PROGRAMS=${PROJECT_BINARY_DIR}/tests/programs")
    set_property(TEST ${name} PROPERTY FIXTURES_SETUP programs)
    set_property(TEST ${name} PROPERTY FIXTURES_REQUIRED no_programs)
  endif()
endfunction()
add_test(NAME remove_old_programs COMMAND "${CMAKE_COMMAND}" -E rm -rf "${PROJECT_BINARY_DIR}/tests/programs")
set_property(TEST remove_old_programs PROPERTY FIXTURES_SETUP no_programs)

# The ISA levels that weft_test_at can cap a run at. The newest is left out, since capping at it changes nothing.
set(older_isa_levels ${WEFT_ISA_LEVELS})
list(POP_BACK older_isa_levels)

# weft_test_at(NAME LEVEL FILTER)
#
# Runs the tests of test_NAME that FILTER selects again, with WEFT_MAX_ISA=LEVEL. Does nothing unless LEVEL is one of
# the target architecture's older ISA levels.
function(weft_test_at name level filter)
  if(level IN_LIST older_isa_levels)
    add_test(NAME ${name}_${level} COMMAND test_${name} --gtest_filter=${filter})
    set_tests_properties(${name}_${level} PROPERTIES
                         ENVIRONMENT "${WEFT_TEST_ENVIRONMENT};WEFT_MAX_ISA=${level}" TIMEOUT 900)
  endif()
endfunction()

# weft_test_as_spirv(NAME LEVEL FILTER)
#
# Runs the tests of test_NAME that FILTER selects again, with their sources translated to SPIR-V. LEVEL is -O0 or -O2.
# See harness/spirv.h.
function(weft_test_as_spirv name level filter)
  if(NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
    add_test(NAME ${name}_spirv${level} COMMAND test_${name} --gtest_filter=${filter})
    set_tests_properties(${name}_spirv${level} PROPERTIES
                         ENVIRONMENT "${WEFT_TEST_ENVIRONMENT};WEFT_TEST_SPIRV=${level}" TIMEOUT 900)
  endif()
endfunction()

# weft_slice(TEST TARGET...)
#
# Adds TEST, from the current folder, to the "slice": the tests that CI runs on every platform. TARGET... are the
# CMake targets that the test needs.
add_custom_target(slice)
add_dependencies(slice weft_driver sdk weft-compile)
function(weft_slice test)
  # Wine for ARM crashes at random, so that target's slice is built but not run. See docs/windows.md.
  if(NOT (WIN32 AND WEFT_PROCESSOR STREQUAL aarch64) OR test STREQUAL exports)
    set_property(TEST ${test} APPEND PROPERTY LABELS slice)
  endif()
  add_dependencies(slice ${ARGN})
endfunction()

# weft_slice_on_other_cpus(NAME FILTER)
#
# Adds tests to the slice that run those of test_NAME which FILTER selects on each of the target's WEFT_OTHER_CPUS.
function(weft_slice_on_other_cpus name filter)
  foreach(cpu IN LISTS WEFT_OTHER_CPUS)
    string(REGEX MATCH "^([^=]+)=(.+)" parts "${cpu}")
    add_test(NAME ${name}_${CMAKE_MATCH_1} COMMAND test_${name} --gtest_filter=${filter})
    set_tests_properties(${name}_${CMAKE_MATCH_1} PROPERTIES
                         ENVIRONMENT "${WEFT_TEST_ENVIRONMENT};QEMU_CPU=${CMAKE_MATCH_2}" TIMEOUT 900)
    weft_slice(${name}_${CMAKE_MATCH_1} test_${name})
  endforeach()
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
add_subdirectory(checks)
add_subdirectory(extensions)
add_subdirectory(abi)
add_subdirectory(examples)
add_subdirectory(binaries)
add_subdirectory(runtime)
add_subdirectory(events)
add_subdirectory(process)
# These folders need a native Linux build: they link the compiler's code, or run the host's own programs on the driver.
if(NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
  add_subdirectory(gpu)
  if(TARGET weft_vulkan)
    add_subdirectory(vulkan)
  endif()
  add_subdirectory(minimal_device)
  add_subdirectory(tool)
  if(NOT WEFT_HOST_COMPILER)
    add_subdirectory(compiler)
    add_subdirectory(fuzz)
    add_subdirectory(weak_memory)
  endif()
endif()
