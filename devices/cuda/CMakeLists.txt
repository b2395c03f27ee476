weft_device(cuda SOURCES cuda_device.cpp driver.cpp gpu.cpp gpu_memory.cpp graph.cpp launch.cpp local_size.cpp module.cpp
                          staging.cpp stream.cpp transfers.cpp
             USES weft_runtime)
