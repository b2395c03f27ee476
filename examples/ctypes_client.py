#!/usr/bin/env python3
"""Runs a kernel with nothing but Python's ctypes. Usage: ctypes_client.py [LIBRARY]"""

import ctypes
import sys
from ctypes import byref, c_char_p, c_int32, c_size_t, c_uint32, c_uint64, c_void_p, sizeof
from typing import Any

# On Windows, functions and callbacks are stdcall. That differs from C's convention only in a 32-bit Python.
if sys.platform == "win32":
    load, callback_type, DEFAULT_LIBRARY = ctypes.WinDLL, ctypes.WINFUNCTYPE, "OpenCL.dll"
else:
    load, callback_type, DEFAULT_LIBRARY = ctypes.CDLL, ctypes.CFUNCTYPE, "libOpenCL.so.1"

CL_PLATFORM_NAME = 0x0902
CL_DEVICE_TYPE_DEFAULT = 1
CL_MEM_READ_WRITE = 1
COUNT = 1000
SOURCE = b"kernel void scale(global long* out, long factor) { out[get_global_id(0)] = get_global_id(0) * factor; }"

Notify = callback_type(None, c_char_p, c_void_p, c_size_t, c_void_p)

# Without these types, ctypes passes and returns C ints, which truncates handles. A cl_bitfield always has 64 bits.
POINTER, UINT, SIZE, BITS = c_void_p, c_uint32, c_size_t, c_uint64
PARAMETERS: dict[str, list[Any]] = {
    "clGetPlatformIDs": [UINT, POINTER, POINTER],
    "clGetPlatformInfo": [POINTER, UINT, SIZE, POINTER, POINTER],
    "clGetDeviceIDs": [POINTER, BITS, UINT, POINTER, POINTER],
    "clCreateContext": [POINTER, UINT, POINTER, Notify, POINTER, POINTER],
    "clCreateCommandQueueWithProperties": [POINTER, POINTER, POINTER, POINTER],
    "clCreateProgramWithSource": [POINTER, UINT, POINTER, POINTER, POINTER],
    "clBuildProgram": [POINTER, UINT, POINTER, c_char_p, POINTER, POINTER],
    "clCreateKernel": [POINTER, c_char_p, POINTER],
    "clCreateBuffer": [POINTER, BITS, SIZE, POINTER, POINTER],
    "clSetKernelArg": [POINTER, UINT, SIZE, POINTER],
    "clEnqueueNDRangeKernel": [POINTER, POINTER, UINT, POINTER, POINTER, POINTER, UINT, POINTER, POINTER],
    "clEnqueueReadBuffer": [POINTER, POINTER, UINT, SIZE, SIZE, POINTER, UINT, POINTER, POINTER],
}


class OpenCL:
    def __init__(self, library: str) -> None:
        self.library = load(library)
        for name, parameters in PARAMETERS.items():
            function = getattr(self.library, name)
            function.argtypes = parameters
            function.restype = c_void_p if name.startswith("clCreate") else c_int32

    def call(self, name: str, *arguments: object) -> None:
        if status := getattr(self.library, name)(*arguments):
            raise RuntimeError(f"{name} failed with OpenCL error {status}")

    def create(self, name: str, *arguments: object) -> c_void_p:
        status = c_int32()
        handle = getattr(self.library, name)(*arguments, byref(status))
        if status.value:
            raise RuntimeError(f"{name} failed with OpenCL error {status.value}")
        return c_void_p(handle)


def print_reason(reason: bytes, *_: object) -> None:
    print(f"Reason:   {reason.decode()}")


# A callback must outlive every object that may call it.
NOTIFY = Notify(print_reason)


def main() -> int:
    cl = OpenCL(sys.argv[1] if len(sys.argv) > 1 else DEFAULT_LIBRARY)
    platform, device, name = c_void_p(), c_void_p(), ctypes.create_string_buffer(256)
    cl.call("clGetPlatformIDs", 1, byref(platform), None)
    cl.call("clGetPlatformInfo", platform, CL_PLATFORM_NAME, sizeof(name), name, None)
    print(f"Platform: {name.value.decode()}")
    cl.call("clGetDeviceIDs", platform, CL_DEVICE_TYPE_DEFAULT, 1, byref(device), None)
    context = cl.create("clCreateContext", None, 1, byref(device), NOTIFY, None)
    queue = cl.create("clCreateCommandQueueWithProperties", context, device, None)

    program = cl.create("clCreateProgramWithSource", context, 1, byref(c_char_p(SOURCE)), None)
    cl.call("clBuildProgram", program, 1, byref(device), b"", None, None)
    try:
        cl.create("clCreateKernel", program, b"misspelt")
    except RuntimeError as error:
        print(f"Refused:  {error}, as it should")
    kernel = cl.create("clCreateKernel", program, b"scale")

    # OpenCL C's long is c_int64. c_long has 32 bits on Windows.
    values, factor = (ctypes.c_int64 * COUNT)(), ctypes.c_int64(-(3 << 40))
    buffer = cl.create("clCreateBuffer", context, CL_MEM_READ_WRITE, sizeof(values), None)
    cl.call("clSetKernelArg", kernel, 0, sizeof(buffer), byref(buffer))
    cl.call("clSetKernelArg", kernel, 1, sizeof(factor), byref(factor))
    cl.call("clEnqueueNDRangeKernel", queue, kernel, 1, None, byref(c_size_t(COUNT)), None, 0, None, None)
    cl.call("clEnqueueReadBuffer", queue, buffer, True, 0, sizeof(values), values, 0, None, None)

    if list(values) != [i * factor.value for i in range(COUNT)]:
        print("Result:   values differ from the host's")
        return 1
    print(f"Result:   all {COUNT} values match the host's")
    return 0


if __name__ == "__main__":
    sys.exit(main())
