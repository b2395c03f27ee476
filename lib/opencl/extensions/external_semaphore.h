// What cl_khr_external_semaphore adds to the functions of cl_khr_semaphore.
#pragma once

#include "opencl/api.h"

namespace weft {

bool is_external_semaphore_property(cl_properties name);
/// Returns null if the properties neither import nor export.
std::unique_ptr<ExternalSemaphore> create_external_semaphore(Device& device,
                                                             const std::vector<cl_properties>& properties);
/// The handle types that the semaphore can be exported as: none, or one.
std::vector<cl_uint> export_types_of(const Semaphore& semaphore);

}  // namespace weft
