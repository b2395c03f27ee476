// The optional features that Weft's devices report as absent.
#include <CL/cl_ext.h>

#include "opencl/api.h"

using namespace weft;

cl_mem CL_API_CALL clCreatePipe(cl_context context, cl_mem_flags, cl_uint, cl_uint, const cl_pipe_properties*,
                                cl_int* status) {
  return guarded(status, [&]() -> cl_mem {
    checked(context);
    fail(CL_INVALID_OPERATION, "the devices have no pipes");
  });
}

cl_int CL_API_CALL clGetPipeInfo(cl_mem, cl_pipe_info, size_t, void*, size_t*) {
  return guarded([] { fail(CL_INVALID_MEM_OBJECT, "the memory object is not a pipe"); });
}

cl_int CL_API_CALL clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device, cl_command_queue) {
  return guarded([&] {
    checked(context);
    checked(device);
    fail(CL_INVALID_OPERATION, "the device has no queues of its own");
  });
}

cl_program CL_API_CALL clCreateProgramWithIL(cl_context context, const void*, size_t, cl_int* status) {
  return guarded(status, [&]() -> cl_program {
    checked(context);
    fail(CL_INVALID_OPERATION, "the devices take no intermediate language");
  });
}

cl_int CL_API_CALL clSetProgramSpecializationConstant(cl_program program, cl_uint, size_t, const void*) {
  return guarded([&] {
    checked(program);
    fail(CL_INVALID_OPERATION, "the devices take no intermediate language");
  });
}

cl_int CL_API_CALL clSetProgramReleaseCallback(cl_program program, void(CL_CALLBACK*)(cl_program, void*),
                                               void*) {
  return guarded([&] {
    checked(program);
    fail(CL_INVALID_OPERATION, "program-scope variables have no destructors");
  });
}

cl_int CL_API_CALL clCreateSubDevicesEXT(cl_device_id device, const cl_device_partition_property_ext*,
                                         cl_uint, cl_device_id*, cl_uint*) {
  return guarded([&] {
    checked(device);
    fail(CL_INVALID_OPERATION, "the device lacks cl_ext_device_fission: use clCreateSubDevices");
  });
}
