weft_test(kernels SOURCES helpers_test.cpp image_formats_test.cpp image_sampling_test.cpp printf_test.cpp
                          sub_group_test.cpp variables_test.cpp work_group_test.cpp)

# The oldest instruction set needs the most helpers, and has the narrowest vectors.
weft_test_at(kernels sse2 Helpers.*:ImageSampling.*:SubGroups.*)
