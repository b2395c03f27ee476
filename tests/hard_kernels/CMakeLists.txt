weft_test(hard_kernels LEAVES_PROGRAMS SOURCES hard_kernels.cpp)
