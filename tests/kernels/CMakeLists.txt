weft_test(kernels SOURCES helpers_test.cpp image_formats_test.cpp image_sampling_test.cpp printf_test.cpp
                          sub_group_test.cpp variables_test.cpp work_group_test.cpp)

# The oldest instruction set needs the most helpers, and has the narrowest vectors.
add_test(NAME kernels_sse2 COMMAND test_kernels --gtest_filter=Helpers.*:ImageSampling.*:SubGroups.*)
set_tests_properties(kernels_sse2 PROPERTIES ENVIRONMENT "${WEFT_TEST_ENVIRONMENT};WEFT_MAX_ISA=sse2" TIMEOUT 900)
