"""The base class and paths for the tests of the `weft` tool."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

TOOL = Path(os.environ["WEFT_TOOL"])
BUILD = TOOL.parents[1]
DRIVER = BUILD / "lib" / "libweft.so"
UNPACKED = BUILD / "tests/unpacked"  # scripts/test puts PyOpenCL and other OpenCL platforms there.
SOURCES = Path(__file__).resolve().parents[2]


class ToolTest(unittest.TestCase):
    """Runs the tool in an empty folder, with no driver registered."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="weft tool "))).resolve()
        self.environment = {**os.environ, "OCL_ICD_VENDORS": str(self.folder / "no vendors")}
        self.environment["PYTHONPATH"] = str(UNPACKED / "usr/lib/python3/dist-packages")

    def use_own_cache(self):
        self.cache = self.folder / "cache"
        self.environment["WEFT_CACHE_DIR"] = str(self.cache)

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name

    def start(self, *arguments, tool=TOOL, stderr=subprocess.PIPE):
        process = subprocess.Popen(
            [tool, *arguments], cwd=self.folder, env=self.environment, stdout=subprocess.PIPE, stderr=stderr, text=True
        )
        self.addCleanup(process.kill)
        return process

    def weft(self, *arguments, code=0, tool=TOOL):
        """Checks the exit code, and returns standard output and standard error."""
        process = self.start(*arguments, tool=tool)
        output, errors = process.communicate(timeout=60)
        self.assertEqual(process.returncode, code, output + errors)
        return output, errors

    def assert_refused(self, *arguments, naming, code=2, tool=TOOL):
        output, errors = self.weft(*arguments, code=code, tool=tool)
        self.assertEqual(output, "")
        self.assertRegex(errors, r"\Aweft: [^\n]+\n\Z")
        self.assertIn(naming, errors)
