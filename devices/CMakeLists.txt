add_subdirectory(cpu)
add_subdirectory(cuda)

add_library(weft_devices OBJECT discover.cpp)
target_link_libraries(weft_devices PUBLIC weft_cpu weft_cuda)
