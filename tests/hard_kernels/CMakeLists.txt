weft_test(hard_kernels SAVES_PROGRAMS SOURCES hard_kernels.cpp indices_test.cpp jumps_test.cpp lockstep_test.cpp
                                                scalar_loops_test.cpp waiting_test.cpp)
weft_slice(hard_kernels test_hard_kernels)
weft_slice_on_other_cpus(hard_kernels Indices.*:PrivateArrays.*:Division.*:Lockstep.*)
target_compile_definitions(test_hard_kernels PRIVATE WEFT_SHELL="$<$<BOOL:${UNIX}>:/bin/sh>")
if(WIN32)
  target_link_options(test_hard_kernels PRIVATE LINKER:--stack,524288)
endif()

# The filter excludes the tests whose IR llvm-spirv cannot translate: a division that may overflow, a small switch and
# a computed goto.
weft_test_as_spirv(hard_kernels -O2 -Division.ByZero*:*DivisionByAZero*:Jumps.MayEnterALoop*:Jumps.MayBeComputed*)
