cmake_minimum_required(VERSION 3.25)
project(Weft VERSION 0.1.0 DESCRIPTION "A portable OpenCL platform" LANGUAGES C CXX)

option(WEFT_BUILD_TESTS "Build the tests" ON)
option(WEFT_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
include(WeftTargets)
include(WeftLLVM)

add_subdirectory(lib/support)
add_subdirectory(lib/protocol)
add_subdirectory(kernel)
add_subdirectory(lib/compiler)
add_subdirectory(tools/weft-compile)
add_subdirectory(runtime)
add_subdirectory(devices)
add_subdirectory(lib/opencl)
include(WeftDriver)
add_subdirectory(tools/weft)
add_subdirectory(examples)

# All that it takes to run programs.
add_custom_target(driver DEPENDS weft_driver weft-compile weft-tool vector_add)

if(WEFT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
