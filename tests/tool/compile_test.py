"""Tests `weft compile`."""

import ctypes
import os
import unittest

from fixture import BUILD, ToolTest

SOURCE = """
kernel void twice(global float* x) { x[get_global_id(0)] *= SCALE; }
kernel void count(global int* x) { *x = sub_group_reduce_add(1); }
"""
REPORTED = """
kernel void plain(global float* x) { x[get_global_id(0)] *= 3; }
kernel void mixed(global float* x, global int* at) {
  int i = get_global_id(0), place = at[i];
  float value = x[place];
  while (value < 100) value = value * value + rsqrt(value) * exp2(value);
  x[place] = value;
  atomic_inc(at + place);
}
kernel void wide(global float16* x) { x[get_global_id(0)] *= 3; }
kernel void columns(global float* x, int n) { x[get_global_id(0) * n + get_global_id(1)] *= 3; }
"""
OPTIONS = "--options=-cl-std=CL3.0 -DSCALE=3"


class Compile(ToolTest):
    def setUp(self):
        super().setUp()
        (self.folder / "a b.cl").write_text(SOURCE)

    def test_shows_each_targets_own_instructions(self):
        for target, pattern in {
            "x86_64": r"mulps\t.*%xmm",
            "x86_64-avx2": r"vmulps\t.*%ymm",
            "x86_64-avx512": r"vmulps\t.*%zmm",
            "aarch64": r"fmul\tv\d+\.4s",
            "aarch64-sve128": r"ld1w\t.*p\d+/z",
            "aarch64-sve256": r"fmul\tz\d+\.s",
            "riscv64": r"fmul\.s",
            "riscv64-v256": r"vfmul\.v",
            "armv7": r"vmul\.f32\tq\d",
            "win64": r"\.seh_proc",
            "win32": r"mulps\t.*%xmm",
            "winarm64": r"\.seh_proc(.|\n)*fmul\tv\d+\.4s",
            "nvptx": r"\.target sm_90(.|\n)*mul\.rn\.f32(.|\n)*shfl\.sync",
        }.items():
            with self.subTest(target):
                assembly = self.weft("compile", "--target", target, "--emit", "asm", OPTIONS, "a b.cl")[0]
                self.assertRegex(assembly, pattern)

    def test_assembly_needs_no_target(self):
        self.assertRegex(self.weft("compile", "--emit", "asm", OPTIONS, "a b.cl")[0], r"(?m)^weft\.count:")

    def test_refuses_a_binary_that_the_windows_release_cannot_open(self):
        errors = self.weft("compile", "--target", "win64", OPTIONS, "a b.cl", "-o", "out.bin", code=2)[1]
        self.assertIn("weft.exe compile", errors)
        self.assertFalse((self.folder / "out.bin").exists())

    def test_shows_one_kernel(self):
        self.weft("compile", "--target", "nvptx", "--emit", "asm", "--kernel", "count", OPTIONS, "a b.cl", "-o", "out")
        self.assertEqual((self.folder / "out").read_text().count(".entry"), 1)
        self.assertIn("shfl.sync", (self.folder / "out").read_text())

    def test_a_binary_for_the_devices_instruction_set_runs_with_no_compiler(self):
        self.write("k.cl", "kernel void k(global int* out) { *out = 42; }")
        self.weft("compile", "--target", "x86_64", "k.cl", "-o", "binary")
        self.environment |= {"WEFT_MAX_ISA": "sse2", "WEFT_CACHE": "0", "WEFT_COMPILER": "/none"}
        self.assertEqual(self.weft("exec", BUILD / "tests/test_client", "import_binary")[0], "value 42\n")

    def test_builtin_expect_does_not_prevent_vectorisation(self):
        self.write("k.cl", "kernel void k(global int* x) { x += get_global_id(0); if (__builtin_expect(*x, 0)) ++*x; }")
        self.assertIn("runs in gangs", self.weft("compile", "--report", "k.cl")[0])

    def test_a_binary_for_a_gpu_builds_on_the_cpu_too(self):
        self.weft("compile", "--target", "nvptx", OPTIONS, "a b.cl", "-o", "out.bin")
        binary = (self.folder / "out.bin").read_bytes()
        cl = ctypes.CDLL(os.environ["WEFT_DROP_IN"])
        cl.clCreateContext.restype = cl.clCreateProgramWithBinary.restype = ctypes.c_void_p
        device, names = ctypes.c_void_p(), ctypes.create_string_buffer(64)
        cpu, kernel_names = ctypes.c_uint64(2), 0x1168
        self.assertEqual(cl.clGetDeviceIDs(None, cpu, 1, ctypes.byref(device), None), 0)
        context = ctypes.c_void_p(cl.clCreateContext(None, 1, ctypes.byref(device), None, None, None))
        size, data = ctypes.byref(ctypes.c_size_t(len(binary))), ctypes.byref(ctypes.c_char_p(binary))
        devices = ctypes.byref(device)
        program = ctypes.c_void_p(cl.clCreateProgramWithBinary(context, 1, devices, size, data, None, None))
        self.assertEqual(cl.clBuildProgram(program, 0, None, None, None, None), 0)
        self.assertEqual(cl.clGetProgramInfo(program, kernel_names, ctypes.c_size_t(64), names, None), 0)
        self.assertEqual(names.value, b"twice;count")

    def test_reports_by_line_how_each_kernel_is_vectorised(self):
        (self.folder / "r.cl").write_text(REPORTED)
        lines = self.weft("compile", "--report", "--target", "x86_64-avx512", "r.cl")[0].splitlines()
        expected = [
            r"r\.cl:2: 'plain' runs in gangs of (16|32) work-items",
            r"r\.cl:3: 'mixed' runs in gangs of",
            r"r\.cl:5: gather",
            r"r\.cl:6: divergent loop",
            r"r\.cl:7: scatter",
            r"r\.cl:8: scalar: an atomic operation",
            r"r\.cl:10: 'wide' runs as scalar code, since its own vector types",
            r"r\.cl:11: 'columns' runs in gangs of \d+ work-items along dimension 1",
        ]
        self.assertEqual(len(lines), len(expected), lines)
        for line, pattern in zip(lines, expected, strict=True):
            self.assertRegex(line, pattern)

    def test_reports_on_this_cpu_for_a_local_size(self):
        report = self.weft("compile", "--report", "--local", "1", "--kernel", "twice", OPTIONS, "a b.cl")[0]
        self.assertEqual(report, "a b.cl:2: 'twice' runs as scalar code, since its groups have one work-item\n")
        for size in ("0", "8x", "64x64x2", "1x1x1x1"):
            self.assert_refused("compile", "--report", "--local", size, OPTIONS, "a b.cl", naming="--local")
        self.assert_refused("compile", "--report", "--target", "nvptx", "a b.cl", naming="--report")

    def test_refuses_bad_input_and_writes_nothing(self):
        self.assert_refused("compile", "--target", "vax", "a b.cl", "-o", "out", naming="nvptx")
        self.assert_refused("compile", "--target", "nvptx", "none.cl", "-o", "out", naming="none.cl")
        self.assert_refused("compile", "--target", "nvptx", "a b.cl", naming="-o")
        self.assert_refused("compile", "--target=nvptx", OPTIONS, "--kernel=k", "a b.cl", "-o", "out", naming="'k'")
        errors = self.weft("compile", "--target", "nvptx", "a b.cl", "-o", "out", code=2)[1]
        self.assertRegex(errors, r":2:\d+: error: .*SCALE(.|\n)*weft: a b\.cl does not build")
        self.assertFalse((self.folder / "out").exists())


if __name__ == "__main__":
    unittest.main()
