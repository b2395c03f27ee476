weft_test(kernels SAVES_PROGRAMS SOURCES helpers_test.cpp image_formats_test.cpp image_sampling_test.cpp
                          layout_test.cpp printf_test.cpp same_bits_test.cpp sub_group_test.cpp variables_test.cpp
                          work_group_test.cpp)

# These tests have their own executable, because they turn on the driver's log for the whole process.
weft_test(arrangements SAVES_PROGRAMS SOURCES arrangement_test.cpp subroutines_test.cpp tiles_test.cpp)
# The filter excludes the tests that need attributes of OpenCL C.
weft_test_as_spirv(arrangements -O0 -*AnAttributeFixes*:Subroutines.Pointers*:Subroutines.Structs*:Subroutines.Inactive*)

add_custom_command(OUTPUT host_types.inc DEPENDS generate_types.py
                   COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/generate_types.py" 1 80 host_types.inc)
target_sources(test_kernels PRIVATE host_types.inc)
target_include_directories(test_kernels PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

# The oldest instruction set needs the most runtime helpers, and has the narrowest vectors.
weft_test_at(kernels sse2 Helpers.*:SameBits.*:ImageSampling.*:SubGroups.*)
weft_test_at(kernels neon Helpers.*:SameBits.*)
weft_test_at(kernels vfp3 Helpers.*:SameBits.*)

# The filter excludes the tests for which llvm-spirv produces no valid module.
weft_test_as_spirv(kernels -O0 -SubGroups.ShuffleAndRotate*:WorkGroups.BlockCopies*:Variables.MayStartWithEachOthers*)
