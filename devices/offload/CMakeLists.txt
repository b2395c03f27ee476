weft_library(offload SOURCES launch.cpp local_size.cpp memory_pool.cpp offload_device.cpp staging.cpp transfers.cpp
             USES weft_runtime)
