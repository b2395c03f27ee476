// Defines nothing. Compiling the shared records as OpenCL C checks their sizes for both address widths.
#include "abi/check_record.h"
#include "abi/child_queue.h"
#include "abi/image_descriptor.h"
#include "abi/launch_record.h"
#include "abi/pipe.h"
#include "abi/printf_buffer.h"
