"""Without a usable GPU, Weft must list only the CPU, print nothing, and give the reason in its log."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["WEFT_BUILD_FOLDER"])
DEFAULT, CPU = 1, 2  # CL_DEVICE_TYPE_*
PRINT_DEVICE_NAME = """
import sys
from ctypes import CDLL, byref, c_size_t, c_uint64, c_void_p, create_string_buffer
cl, platform, device, name = CDLL("libOpenCL.so.1"), c_void_p(), c_void_p(), create_string_buffer(256)
cl.clGetPlatformIDs(1, byref(platform), None)
assert cl.clGetDeviceIDs(platform, c_uint64(int(sys.argv[1])), 1, byref(device), None) == 0
cl.clGetDeviceInfo(device, 0x102B, c_size_t(256), name, None)
print(name.value.decode(), end="")
"""


def run(*command, **settings):
    environment = os.environ | {"LD_LIBRARY_PATH": str(BUILD / "tests/fake-cuda"), "WEFT_GPU": "1"} | settings
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True, timeout=60)


def listing(**settings):
    done = run(BUILD / "bin/weft", "info", "--json", **settings)
    return [device["type"] for device in json.loads(done.stdout)["devices"]], done.stderr


def device_name(device_type, **settings):
    return run(sys.executable, "-c", PRINT_DEVICE_NAME, str(device_type), **settings)


class Absence(unittest.TestCase):
    def assert_absent(self, reason, **settings):
        self.assertEqual(listing(**settings), (["CPU"], ""))
        self.assertIn(reason, listing(WEFT_LOG="info", **settings)[1])

    def test_a_working_driver_adds_its_gpu_first(self):
        self.assertEqual(listing(), (["GPU", "CPU"], ""))

    def test_the_default_device_is_the_gpu(self):
        devices = json.loads(run(BUILD / "bin/weft", "info", "--json").stdout)["devices"]
        gpu, cpu = (device["name"] for device in devices)
        self.assertEqual(device_name(DEFAULT).stdout, gpu)
        self.assertEqual(device_name(DEFAULT, WEFT_GPU="0").stdout, cpu)
        self.assertEqual(device_name(DEFAULT, FAKE_CUDA="empty").stdout, cpu)

    def test_the_report_on_a_kernel_is_about_the_cpu(self):
        report = [BUILD / "bin/weft", "compile", "--report", Path(__file__).parents[2] / "examples/saxpy.cl"]
        self.assertEqual(run(*report).stdout, run(*report, WEFT_GPU="0").stdout)

    def test_settings_hide_the_gpu_or_the_cpu(self):
        self.assertEqual(listing(WEFT_GPU="0")[0], ["CPU"])
        self.assertEqual(listing(WEFT_CPU="0")[0], ["GPU"])

    def test_no_driver(self):
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "libcuda.so.1").touch()  # This empty file shadows any real libcuda.
            self.assert_absent("not installed", LD_LIBRARY_PATH=folder)

    def test_an_old_driver(self):
        self.assert_absent("too old: it has CUDA 10.2", FAKE_CUDA="old")

    def test_a_driver_without_a_gpu(self):
        self.assert_absent("CUDA error 100", FAKE_CUDA="empty")

    def test_a_program_on_the_cpu_does_not_load_cuda(self):
        self.assertIn("libcuda", listing(LD_DEBUG="files")[1])
        self.assertNotIn("libcuda", device_name(CPU, LD_DEBUG="files").stderr)


if __name__ == "__main__":
    unittest.main()
