find_package(PkgConfig REQUIRED)
pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET mpfr)
weft_test(maths SOURCES accuracy_test.cpp cases_test.cpp fast_test.cpp format.cpp functions.cpp judge.cpp samples.cpp
          USES PkgConfig::mpfr)
# Use MPFR's functions instead of its macros, which do not accept the wrapper class Real.
target_compile_definitions(test_maths PRIVATE MPFR_USE_NO_MACRO)

# The test above runs at the host's ISA level. To save time, each lower level tests either scalars or vectors.
weft_test_at(maths sse2 -Accuracy.OfVectors/*)
weft_test_at(maths sse4 -Accuracy.OfScalars/*:FastMaths.*)
weft_test_at(maths avx -Accuracy.OfVectors/*:FastMaths.*)
weft_test_at(maths avx2 -Accuracy.OfScalars/*)
weft_test_at(maths neon -Accuracy.OfVectors/*)

# every_float is run by scripts/check-every-float, as it is too slow for CTest. It compares with the host's C library.
if(CMAKE_CROSSCOMPILING OR WIN32)
  return()
endif()
find_package(Threads REQUIRED)
add_executable(every_float every_float.cpp)
target_compile_options(every_float PRIVATE -O2)
target_link_libraries(every_float PRIVATE OpenCL::OpenCL Threads::Threads)
set_target_properties(every_float PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
