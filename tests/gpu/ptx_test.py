"""Compiles kernels to PTX, and checks that NVIDIA's ptxas assembles it. This needs no GPU.

The kernels come from bench and from the programs that other tests have saved (see SAVES_PROGRAMS in
tests/CMakeLists.txt). One of those programs calls every built-in.
"""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["WEFT_BUILD_FOLDER"])
BENCH = Path(__file__).resolve().parents[2] / "bench"
# Matches the sources to skip: they include temporary headers, need a CPU-only feature, or are meant to be rejected.
SKIPPED_SOURCES = re.compile(r"#\s*include|intel_req|intel_sub_group|too_wide|#ifndef \w+\n#error")
CALLS_EVERY_BUILTIN = "kernel void k100("


def saved_programs():
    """Maps each saved source to its options. Of several, the last in sort order win: the newest -cl-std."""
    files = (file.read_bytes().split(b"\0", 1) for file in (BUILD / "tests" / "programs").iterdir())
    return {source.decode(errors="surrogateescape"): options.decode() for options, source in sorted(files)}


class Ptx(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_quietly(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr[-4000:])
        return done.stdout

    def assemble(self, source, options=""):
        """Compiles the source to PTX, assembles each kernel, and returns the number of kernels."""
        (self.folder / "k.cl").write_text(source, errors="surrogateescape")
        given = [f"--options={options}"] if options else []
        ptx = self.run_quietly(BUILD / "bin" / "weft", "compile", "--target=nvptx", "--emit=asm", *given, "k.cl")
        modules = re.split(r"(?m)^(?=\.version )", ptx)[1:]
        for module in modules:
            (self.folder / "k.ptx").write_text(module)
            self.run_quietly("ptxas", "-O0", "--gpu-name=sm_90", "k.ptx")
        return len(modules)

    def test_workloads(self):
        files = sorted([*BENCH.glob("workloads/*.cl"), *BENCH.glob("images/*.cl")])
        self.assertGreaterEqual(len(files), 25)
        for file in files:
            with self.subTest(file.name):
                self.assertGreater(self.assemble(file.read_text()), 0)

    def test_unrolling(self):
        self.assemble("kernel void k(global float* x, int n) { for (int i = 1; i < n; ++i) *x = *x * 3 + x[i]; }")
        # Only the loop for the remaining iterations is closed to the assembler's own unrolling.
        self.assertEqual((self.folder / "k.ptx").read_text().count("nounroll"), 1)

    def test_inline_ptx(self):
        source = """kernel void k(global float* x, local int* y) {
            float r;
            asm volatile("atom.global.add.f32 %0, [%1], %2;" : "=f"(r) : "l"(x), "f"(1.0f) : "memory");
            asm volatile("st.shared.f32 [%0], %1; st.shared.f32 [%2], %1;" :: "l"(y), "f"(r), "r"(y + 1));
        }"""
        self.assertEqual(self.assemble(source, "-cl-nv-maxrregcount=40"), 1)
        self.assertIn(".maxnreg 40", (self.folder / "k.ptx").read_text())

    def test_kernels_of_other_tests(self):
        kernels = 0
        for source, options in saved_programs().items():
            if CALLS_EVERY_BUILTIN not in source and not SKIPPED_SOURCES.search(source):
                with self.subTest(options=options, source=source[:2000]):
                    kernels += self.assemble(source, options)
        self.assertGreater(kernels, 200)

    def test_every_builtin(self):
        [(source, options)] = [program for program in saved_programs().items() if CALLS_EVERY_BUILTIN in program[0]]
        self.assertIn("CL3.0", options)
        self.assertGreater(self.assemble(source, options), 200)


if __name__ == "__main__":
    unittest.main()
