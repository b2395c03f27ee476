weft_test(hard_kernels SOURCES hard_kernels.cpp)
