find_package(fmt REQUIRED CONFIG)
find_package(PkgConfig REQUIRED)
pkg_check_modules(exact_arithmetic REQUIRED IMPORTED_TARGET mpfr gmpxx)

weft_test(builtins
  SOURCES atomic_test.cpp conversion_test.cpp fixture.cpp floating_test.cpp geometric_test.cpp integer_test.cpp
          scalar.cpp vector_test.cpp
  USES fmt::fmt PkgConfig::exact_arithmetic)

weft_test(overloads SAVES_PROGRAMS SOURCES calling_program.cpp overloads_test.cpp USES fmt::fmt)
execute_process(COMMAND "${WEFT_CLANG}" -print-file-name=include/opencl-c.h
                OUTPUT_VARIABLE header OUTPUT_STRIP_TRAILING_WHITESPACE)
target_compile_definitions(test_overloads PRIVATE WEFT_OPENCL_HEADER="${header}")

# SSE2 has no instructions for rounding or for half, so the conversions take other code paths there.
weft_test_at(builtins sse2 Conversions.Floating*:Vectors.*Half*)
