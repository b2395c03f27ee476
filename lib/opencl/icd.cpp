// What the ICD loader sees: the dispatch table, and the functions that it looks up by name.
#include <CL/cl_icd.h>

#include "opencl/api.h"

namespace weft {
namespace {

/// Stands in for a function of an extension that Weft lacks. It has the slot's own type, which stdcall needs.
template <class Result, class... Parameters>
Result CL_API_CALL refuse([[maybe_unused]] Parameters... arguments) {
  const cl_int code = guarded([] { fail(CL_INVALID_OPERATION, "Weft does not have it"); }, "an extension");
  if constexpr (std::is_pointer_v<Result>) {
    cl_int* status = std::get<sizeof...(Parameters) - 1>(std::tuple(arguments...));
    if (status != nullptr) *status = code;
    return nullptr;
  } else {
    return code;
  }
}

template <class Result, class... Parameters>
void fill_absent(Result(CL_API_CALL*& slot)(Parameters...)) {
  slot = refuse<Result, Parameters...>;
}

/// Off Windows, the headers give Direct3D's slots no type.
[[maybe_unused]] void fill_absent(void*& slot) { slot = reinterpret_cast<void*>(refuse<cl_int>); }

void fill_absent_slots(cl_icd_dispatch& table) {
  const auto fill_all = [](auto&... slots) { (fill_absent(slots), ...); };
  fill_all(table.clCreateFromGLBuffer, table.clCreateFromGLTexture2D, table.clCreateFromGLTexture3D,
           table.clCreateFromGLRenderbuffer, table.clGetGLObjectInfo, table.clGetGLTextureInfo,
           table.clEnqueueAcquireGLObjects, table.clEnqueueReleaseGLObjects, table.clGetGLContextInfoKHR,
           table.clCreateSubDevicesEXT, table.clCreateEventFromGLsyncKHR, table.clCreateFromGLTexture,
           table.clCreateFromEGLImageKHR, table.clEnqueueAcquireEGLObjectsKHR,
           table.clEnqueueReleaseEGLObjectsKHR, table.clCreateEventFromEGLSyncKHR);
  fill_all(table.clGetDeviceIDsFromD3D10KHR, table.clCreateFromD3D10BufferKHR,
           table.clCreateFromD3D10Texture2DKHR, table.clCreateFromD3D10Texture3DKHR,
           table.clEnqueueAcquireD3D10ObjectsKHR, table.clEnqueueReleaseD3D10ObjectsKHR,
           table.clGetDeviceIDsFromD3D11KHR, table.clCreateFromD3D11BufferKHR,
           table.clCreateFromD3D11Texture2DKHR, table.clCreateFromD3D11Texture3DKHR,
           table.clCreateFromDX9MediaSurfaceKHR, table.clEnqueueAcquireD3D11ObjectsKHR,
           table.clEnqueueReleaseD3D11ObjectsKHR, table.clGetDeviceIDsFromDX9MediaAdapterKHR,
           table.clEnqueueAcquireDX9MediaSurfacesKHR, table.clEnqueueReleaseDX9MediaSurfacesKHR);
}

cl_icd_dispatch make_table() {
#define SLOT(name) .name = name
  cl_icd_dispatch table{
      SLOT(clGetPlatformIDs),
      SLOT(clGetPlatformInfo),
      SLOT(clGetDeviceIDs),
      SLOT(clGetDeviceInfo),
      SLOT(clCreateContext),
      SLOT(clCreateContextFromType),
      SLOT(clRetainContext),
      SLOT(clReleaseContext),
      SLOT(clGetContextInfo),
      SLOT(clCreateCommandQueue),
      SLOT(clRetainCommandQueue),
      SLOT(clReleaseCommandQueue),
      SLOT(clGetCommandQueueInfo),
      SLOT(clSetCommandQueueProperty),
      SLOT(clCreateBuffer),
      SLOT(clCreateImage2D),
      SLOT(clCreateImage3D),
      SLOT(clRetainMemObject),
      SLOT(clReleaseMemObject),
      SLOT(clGetSupportedImageFormats),
      SLOT(clGetMemObjectInfo),
      SLOT(clGetImageInfo),
      SLOT(clCreateSampler),
      SLOT(clRetainSampler),
      SLOT(clReleaseSampler),
      SLOT(clGetSamplerInfo),
      SLOT(clCreateProgramWithSource),
      SLOT(clCreateProgramWithBinary),
      SLOT(clRetainProgram),
      SLOT(clReleaseProgram),
      SLOT(clBuildProgram),
      SLOT(clUnloadCompiler),
      SLOT(clGetProgramInfo),
      SLOT(clGetProgramBuildInfo),
      SLOT(clCreateKernel),
      SLOT(clCreateKernelsInProgram),
      SLOT(clRetainKernel),
      SLOT(clReleaseKernel),
      SLOT(clSetKernelArg),
      SLOT(clGetKernelInfo),
      SLOT(clGetKernelWorkGroupInfo),
      SLOT(clWaitForEvents),
      SLOT(clGetEventInfo),
      SLOT(clRetainEvent),
      SLOT(clReleaseEvent),
      SLOT(clGetEventProfilingInfo),
      SLOT(clFlush),
      SLOT(clFinish),
      SLOT(clEnqueueReadBuffer),
      SLOT(clEnqueueWriteBuffer),
      SLOT(clEnqueueCopyBuffer),
      SLOT(clEnqueueReadImage),
      SLOT(clEnqueueWriteImage),
      SLOT(clEnqueueCopyImage),
      SLOT(clEnqueueCopyImageToBuffer),
      SLOT(clEnqueueCopyBufferToImage),
      SLOT(clEnqueueMapBuffer),
      SLOT(clEnqueueMapImage),
      SLOT(clEnqueueUnmapMemObject),
      SLOT(clEnqueueNDRangeKernel),
      SLOT(clEnqueueTask),
      SLOT(clEnqueueNativeKernel),
      SLOT(clEnqueueMarker),
      SLOT(clEnqueueWaitForEvents),
      SLOT(clEnqueueBarrier),
      SLOT(clGetExtensionFunctionAddress),
      SLOT(clSetEventCallback),
      SLOT(clCreateSubBuffer),
      SLOT(clSetMemObjectDestructorCallback),
      SLOT(clCreateUserEvent),
      SLOT(clSetUserEventStatus),
      SLOT(clEnqueueReadBufferRect),
      SLOT(clEnqueueWriteBufferRect),
      SLOT(clEnqueueCopyBufferRect),
      SLOT(clCreateSubDevices),
      SLOT(clRetainDevice),
      SLOT(clReleaseDevice),
      SLOT(clCreateImage),
      SLOT(clCreateProgramWithBuiltInKernels),
      SLOT(clCompileProgram),
      SLOT(clLinkProgram),
      SLOT(clUnloadPlatformCompiler),
      SLOT(clGetKernelArgInfo),
      SLOT(clEnqueueFillBuffer),
      SLOT(clEnqueueFillImage),
      SLOT(clEnqueueMigrateMemObjects),
      SLOT(clEnqueueMarkerWithWaitList),
      SLOT(clEnqueueBarrierWithWaitList),
      SLOT(clGetExtensionFunctionAddressForPlatform),
      SLOT(clCreateCommandQueueWithProperties),
      SLOT(clCreatePipe),
      SLOT(clGetPipeInfo),
      SLOT(clSVMAlloc),
      SLOT(clSVMFree),
      SLOT(clEnqueueSVMFree),
      SLOT(clEnqueueSVMMemcpy),
      SLOT(clEnqueueSVMMemFill),
      SLOT(clEnqueueSVMMap),
      SLOT(clEnqueueSVMUnmap),
      SLOT(clCreateSamplerWithProperties),
      SLOT(clSetKernelArgSVMPointer),
      SLOT(clSetKernelExecInfo),
      SLOT(clCloneKernel),
      SLOT(clCreateProgramWithIL),
      SLOT(clEnqueueSVMMigrateMem),
      SLOT(clGetDeviceAndHostTimer),
      SLOT(clGetHostTimer),
      SLOT(clGetKernelSubGroupInfo),
      SLOT(clSetDefaultDeviceCommandQueue),
      SLOT(clSetProgramReleaseCallback),
      SLOT(clSetProgramSpecializationConstant),
      SLOT(clCreateBufferWithProperties),
      SLOT(clCreateImageWithProperties),
      SLOT(clSetContextDestructorCallback),
  };
#undef SLOT
  table.clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo;
  table.clRetainDeviceEXT = clRetainDevice;
  table.clReleaseDeviceEXT = clReleaseDevice;
  fill_absent_slots(table);
  return table;
}

}  // namespace

const void* dispatch_table() {
  static const cl_icd_dispatch table = make_table();
  return &table;
}

}  // namespace weft

cl_int CL_API_CALL clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  return clGetPlatformIDs(room, platforms, count);
}

void* CL_API_CALL clGetExtensionFunctionAddress(const char* name) {
  const std::pair<std::string_view, void*> functions[] = {
      {"clIcdGetPlatformIDsKHR", reinterpret_cast<void*>(clIcdGetPlatformIDsKHR)},
      {"clGetPlatformInfo", reinterpret_cast<void*>(clGetPlatformInfo)},  // Some loaders look it up this way.
      {"clCreateCommandQueueWithPropertiesKHR", reinterpret_cast<void*>(clCreateCommandQueueWithProperties)},
      {"clGetKernelSubGroupInfoKHR", reinterpret_cast<void*>(clGetKernelSubGroupInfo)},
  };
  for (const auto& [known, address] : functions)
    if (name != nullptr && known == name) return address;
  return nullptr;
}

void* CL_API_CALL clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
  return weft::Object::find(platform, weft::ObjectKind::platform) != nullptr
             ? clGetExtensionFunctionAddress(name)
             : nullptr;
}
