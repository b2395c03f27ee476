"""Without a GPU that it can use, Weft has the CPU alone, says nothing, and has the reason in its log."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["WEFT_BUILD_FOLDER"])


def run(*command, **settings):
    environment = os.environ | {"LD_LIBRARY_PATH": str(BUILD / "tests/fake-cuda"), "WEFT_GPU": "1"} | settings
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True, timeout=60)


def listing(**settings):
    done = run(BUILD / "bin/weft", "info", "--json", **settings)
    return [device["type"] for device in json.loads(done.stdout)["devices"]], done.stderr


class Absence(unittest.TestCase):
    def assert_absent(self, reason, **settings):
        self.assertEqual(listing(**settings), (["CPU"], ""))
        self.assertIn(reason, listing(WEFT_LOG="info", **settings)[1])

    def test_a_working_driver_adds_its_gpu(self):
        self.assertEqual(listing(), (["CPU", "GPU"], ""))

    def test_settings_hide_either_kind(self):
        self.assertEqual(listing(WEFT_GPU="0")[0], ["CPU"])
        self.assertEqual(listing(WEFT_CPU="0")[0], ["GPU"])

    def test_no_driver(self):
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "libcuda.so.1").touch()  # It hides a real one.
            self.assert_absent("not installed", LD_LIBRARY_PATH=folder)

    def test_an_old_driver(self):
        self.assert_absent("too old: it has CUDA 10.2", FAKE_CUDA="old")

    def test_a_driver_without_a_gpu(self):
        self.assert_absent("CUDA error 100", FAKE_CUDA="empty")

    def test_a_program_on_the_cpu_does_not_load_cuda(self):
        self.assertIn("libcuda", listing(LD_DEBUG="files")[1])
        self.assertNotIn("libcuda", run(BUILD / "bin/vector_add", LD_DEBUG="files").stderr)


if __name__ == "__main__":
    unittest.main()
