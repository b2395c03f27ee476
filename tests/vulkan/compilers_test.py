"""Has a real GPU's Vulkan driver compile the workloads, and a program that calls every built-in. Nothing runs.

The environment chooses the driver, and a stand-in for its kernel module. See CMakeLists.txt.
"""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["WEFT_BUILD_FOLDER"])
BENCH = Path(__file__).resolve().parents[2] / "bench"


class Compiler(unittest.TestCase):
    def compile(self, options, *files):
        """Returns the number of kernels."""
        done = subprocess.run([BUILD / "tests/compile_pipelines", options, *files], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr[-4000:])
        self.assertIn(os.environ["EXPECTED_GPU"], done.stdout)
        return int(done.stdout.split()[0])

    def test_workloads(self):
        self.assertGreaterEqual(self.compile("", *sorted(BENCH.glob("*/*.cl"))), 60)

    def test_every_builtin(self):
        saved = (file.read_bytes().split(b"\0", 1) for file in (BUILD / "tests" / "programs").iterdir())
        [(options, source)] = [one for one in saved if b"kernel void k100(" in one[1] and b"CL3.0" in one[0]]
        with tempfile.NamedTemporaryFile(suffix=".cl") as file:
            Path(file.name).write_bytes(source)
            self.assertGreater(self.compile(options, file.name), 150)


if __name__ == "__main__":
    unittest.main()
