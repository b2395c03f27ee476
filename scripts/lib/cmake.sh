# shellcheck shell=bash
# The options with which every script runs CMake and CTest.

job_count() { echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"; }

# Usage: cmake_build FOLDER [CMAKE_TARGET...]
cmake_build() { cmake --build "$1" --parallel "$(job_count)" ${2:+--target "${@:2}"}; }

# Usage: run_ctest FOLDER [CTEST_OPTION...]
run_ctest() { ctest --test-dir "$1" --output-on-failure --parallel "$(job_count)" --no-tests=error "${@:2}"; }
