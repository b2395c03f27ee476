find_package(CLI11 REQUIRED CONFIG)
find_package(fmt REQUIRED CONFIG)
find_package(PkgConfig REQUIRED)
pkg_check_modules(generator_mpfr REQUIRED IMPORTED_TARGET mpfr)

add_executable(random_kernels
               write/accesses.cpp write/atomics.cpp write/collectives.cpp write/conditions.cpp write/control_flow.cpp
               write/expressions.cpp write/faults.cpp write/floats.cpp write/indices.cpp write/integers.cpp
               write/kernel.cpp write/parameters.cpp write/pointers.cpp write/profile.cpp write/state_machines.cpp
               write/statements.cpp write/subroutines.cpp write/walks.cpp write/wrapping.cpp
               evaluate/arrays.cpp evaluate/evaluator.cpp evaluate/reals.cpp
               run/check.cpp run/coverage.cpp run/guarded_memory.cpp run/main.cpp run/trial.cpp)
set_source_files_properties(run/guarded_memory.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # windows.h defines macros.
set_target_properties(random_kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_include_directories(random_kernels PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(random_kernels PRIVATE weft_harness weft_target CLI11::CLI11 fmt::fmt PkgConfig::generator_mpfr)
target_compile_definitions(random_kernels PRIVATE MPFR_USE_NO_MACRO)
# Unoptimised, the evaluator takes nearly as long as Weft's compiler.
target_compile_options(random_kernels PRIVATE -O1)

# random_kernels_test(NAME SETTINGS ARGUMENT...)
#
# Adds a CTest test that runs random_kernels with the ARGUMENTs, and with SETTINGS added to its environment.
function(random_kernels_test name settings)
  add_test(NAME random_kernels.${name} COMMAND random_kernels ${ARGN})
  set_tests_properties(random_kernels.${name} PROPERTIES ENVIRONMENT "${WEFT_TEST_ENVIRONMENT};${settings}"
                                                         TIMEOUT 1800)
endfunction()

# With 400 kernels, run/coverage.cpp requires hot variants, merged groups, exchanged dimensions and streaming stores.
set(count 400)
if(CMAKE_CROSSCOMPILING)
  set(count 50) # Each kernel runs in its own process, which is slow to start under an emulator.
endif()
random_kernels_test(one_range "" --seed 1 --count ${count} --launches 1)
random_kernels_test(three_ranges "" --seed 401 --count 50 --launches 3)

if(NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
  random_kernels_test(checked WEFT_CHECK=1 --seed 601 --count 100 --launches 1)
  foreach(level IN ITEMS O0 O2)
    random_kernels_test(spirv_${level} WEFT_TEST_SPIRV=-${level} --seed 501 --count 50 --launches 1)
  endforeach()
endif()
