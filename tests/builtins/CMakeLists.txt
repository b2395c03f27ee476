find_package(fmt REQUIRED CONFIG)
find_package(PkgConfig REQUIRED)
pkg_check_modules(exact_arithmetic REQUIRED IMPORTED_TARGET mpfr gmpxx)

weft_test(builtins
  SOURCES atomic_test.cpp conversion_test.cpp fixture.cpp floating_test.cpp geometric_test.cpp integer_test.cpp
          overloads_test.cpp scalar.cpp vector_test.cpp
  USES calling_program fmt::fmt PkgConfig::exact_arithmetic)
execute_process(COMMAND "${WEFT_CLANG}" -print-file-name=include/opencl-c.h
                OUTPUT_VARIABLE header OUTPUT_STRIP_TRAILING_WHITESPACE)
add_library(calling_program STATIC calling_program.cpp)
target_compile_definitions(calling_program PRIVATE WEFT_OPENCL_HEADER="${header}")
target_include_directories(calling_program INTERFACE .)
target_link_libraries(calling_program PRIVATE fmt::fmt)

# Without instructions for rounding or for half, the conversions take other paths.
weft_test_at(builtins sse2 Conversions.Floating*:Vectors.*Half*)
