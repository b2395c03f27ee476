add_subdirectory(cpu)

add_library(weft_devices OBJECT discover.cpp)
target_link_libraries(weft_devices PUBLIC weft_cpu)
