// The entry points for sharing with OpenGL and EGL, which Weft does not support. ICD loaders export them, so
// a program can call them on any platform. Each returns the error that is specified for a context that was
// not created from a graphics context.
#include <CL/cl_egl.h>
#include <CL/cl_gl.h>

#include "opencl/api.h"

using namespace weft;

namespace {

template <class Result>
Result refuse_creation(cl_context context, cl_int code, cl_int* status,
                       const char* name = __builtin_FUNCTION()) {
  const auto body = [&]() -> Result {
    checked(context);
    fail(code, "Weft does not support sharing with OpenGL or EGL");
  };
  return guarded(status, body, name);
}

template <class H>
cl_int refuse(H given, cl_int code, const char* name = __builtin_FUNCTION()) {
  const auto body = [&] {
    checked(given);
    fail(code, "Weft does not support sharing with OpenGL or EGL");
  };
  return guarded(body, name);
}

}  // namespace

cl_mem CL_API_CALL clCreateFromGLBuffer(cl_context context, cl_mem_flags, cl_GLuint, cl_int* status) {
  return refuse_creation<cl_mem>(context, CL_INVALID_CONTEXT, status);
}

cl_mem CL_API_CALL clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags, cl_GLuint, cl_int* status) {
  return refuse_creation<cl_mem>(context, CL_INVALID_CONTEXT, status);
}

cl_mem CL_API_CALL clCreateFromGLTexture(cl_context context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint,
                                         cl_int* status) {
  return refuse_creation<cl_mem>(context, CL_INVALID_CONTEXT, status);
}

cl_mem CL_API_CALL clCreateFromGLTexture2D(cl_context context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint,
                                           cl_int* status) {
  return refuse_creation<cl_mem>(context, CL_INVALID_CONTEXT, status);
}

cl_mem CL_API_CALL clCreateFromGLTexture3D(cl_context context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint,
                                           cl_int* status) {
  return refuse_creation<cl_mem>(context, CL_INVALID_CONTEXT, status);
}

cl_event CL_API_CALL clCreateEventFromGLsyncKHR(cl_context context, cl_GLsync, cl_int* status) {
  return refuse_creation<cl_event>(context, CL_INVALID_CONTEXT, status);
}

cl_int CL_API_CALL clGetGLObjectInfo(cl_mem memory, cl_gl_object_type*, cl_GLuint*) {
  return refuse(memory, CL_INVALID_GL_OBJECT);
}

cl_int CL_API_CALL clGetGLTextureInfo(cl_mem memory, cl_gl_texture_info, size_t, void*, size_t*) {
  return refuse(memory, CL_INVALID_GL_OBJECT);
}

cl_int CL_API_CALL clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint, const cl_mem*, cl_uint,
                                             const cl_event*, cl_event*) {
  return refuse(queue, CL_INVALID_CONTEXT);
}

cl_int CL_API_CALL clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint, const cl_mem*, cl_uint,
                                             const cl_event*, cl_event*) {
  return refuse(queue, CL_INVALID_CONTEXT);
}

cl_int CL_API_CALL clGetGLContextInfoKHR(const cl_context_properties*, cl_gl_context_info, size_t, void*,
                                         size_t*) {
  return guarded([] { fail(CL_INVALID_OPERATION, "Weft does not support sharing with OpenGL"); });
}

cl_mem CL_API_CALL clCreateFromEGLImageKHR(cl_context context, CLeglDisplayKHR, CLeglImageKHR, cl_mem_flags,
                                           const cl_egl_image_properties_khr*, cl_int* status) {
  return refuse_creation<cl_mem>(context, CL_INVALID_OPERATION, status);
}

cl_event CL_API_CALL clCreateEventFromEGLSyncKHR(cl_context context, CLeglSyncKHR, CLeglDisplayKHR,
                                                 cl_int* status) {
  return refuse_creation<cl_event>(context, CL_INVALID_OPERATION, status);
}

cl_int CL_API_CALL clEnqueueAcquireEGLObjectsKHR(cl_command_queue queue, cl_uint, const cl_mem*, cl_uint,
                                                 const cl_event*, cl_event*) {
  return refuse(queue, CL_INVALID_EGL_OBJECT_KHR);
}

cl_int CL_API_CALL clEnqueueReleaseEGLObjectsKHR(cl_command_queue queue, cl_uint, const cl_mem*, cl_uint,
                                                 const cl_event*, cl_event*) {
  return refuse(queue, CL_INVALID_EGL_OBJECT_KHR);
}
