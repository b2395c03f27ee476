weft_device(cuda SOURCES cuda_accelerator.cpp cuda_device.cpp driver.cpp gpu.cpp graph.cpp module.cpp stream.cpp
                         texture.cpp
            USES weft_offload)
