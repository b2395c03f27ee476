find_package(CLI11 REQUIRED CONFIG)
find_package(fmt REQUIRED CONFIG)
find_package(PkgConfig REQUIRED)
pkg_check_modules(generator_mpfr REQUIRED IMPORTED_TARGET mpfr)

add_executable(random_kernels
               # Writing a kernel.
               accesses.cpp atomics.cpp collectives.cpp control_flow.cpp expressions.cpp floats.cpp indices.cpp
               integers.cpp kernel.cpp parameters.cpp pointers.cpp profile.cpp state_machines.cpp statements.cpp
               walks.cpp
               # Evaluating it.
               arrays.cpp evaluator.cpp reals.cpp
               # Running it on Weft.
               check.cpp coverage.cpp guarded_memory.cpp main.cpp trial.cpp)
set_source_files_properties(guarded_memory.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # For windows.h's macros.
set_target_properties(random_kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(random_kernels PRIVATE weft_harness CLI11::CLI11 fmt::fmt PkgConfig::generator_mpfr)
target_compile_definitions(random_kernels PRIVATE MPFR_USE_NO_MACRO)
target_compile_options(random_kernels PRIVATE -O1) # Or the evaluator takes nearly as long as the compiler.

set(count 150)
if(CMAKE_CROSSCOMPILING)
  set(count 50) # Each kernel has a process of its own, which is slow to start under an emulator.
endif()
foreach(seed IN ITEMS 1 151)
  add_test(NAME random_kernels.${seed} COMMAND random_kernels --seed ${seed} --count ${count})
  set_tests_properties(random_kernels.${seed} PROPERTIES ENVIRONMENT "${WEFT_TEST_ENVIRONMENT}" TIMEOUT 1800)
endforeach()

if(NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
  foreach(level IN ITEMS O0 O2)
    add_test(NAME random_kernels.spirv_${level} COMMAND random_kernels --seed 301 --count 40)
    set_tests_properties(random_kernels.spirv_${level} PROPERTIES TIMEOUT 1800
                         ENVIRONMENT "${WEFT_TEST_ENVIRONMENT};WEFT_TEST_SPIRV=-${level}")
  endforeach()
endif()
