"""Which of Vulkan's devices Weft lists. It prints nothing of the others, and gives the reason in its log."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["WEFT_BUILD_FOLDER"])


def run(*command, **settings):
    return subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, timeout=120)


def listing(**settings):
    done = run(BUILD / "bin/weft", "info", "--json", **settings)
    return [device["type"] for device in json.loads(done.stdout)["devices"]], done.stderr


class Listing(unittest.TestCase):
    def assert_absent(self, reason, **settings):
        self.assertEqual(listing(**settings), (["CPU"], ""))
        self.assertIn(reason, listing(WEFT_LOG="info", **settings)[1])
        self.assertIn(reason, run(BUILD / "bin/weft", "doctor", "--json", **settings).stdout)

    def test_a_gpu_comes_before_the_cpu(self):
        self.assertEqual(listing(), (["GPU", "CPU"], ""))

    def test_it_comes_after_cudas(self):
        libraries = f"{BUILD}/tests/fake-cuda:{os.environ['LD_LIBRARY_PATH']}"
        devices = json.loads(run(BUILD / "bin/weft", "info", "--json", LD_LIBRARY_PATH=libraries).stdout)["devices"]
        self.assertEqual([device["name"].endswith("(Vulkan)") for device in devices], [False, True, False])
        self.assertEqual(listing(LD_LIBRARY_PATH=libraries, WEFT_CUDA="0")[0], ["GPU", "CPU"])

    def test_settings_hide_it_without_loading_vulkan(self):
        self.assertIn("libvulkan", listing(LD_DEBUG="files")[1])
        for setting in "WEFT_VULKAN", "WEFT_GPU":
            devices, log = listing(LD_DEBUG="files", **{setting: "0"})
            self.assertEqual(devices, ["CPU"])
            self.assertNotIn("libvulkan", log)

    def test_a_software_device_is_listed_only_on_request(self):
        self.assert_absent("it runs on the CPU", WEFT_VULKAN="")

    def test_no_loader(self):
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "libvulkan.so.1").touch()  # This empty file shadows the real loader.
            self.assert_absent("loader is not installed", LD_LIBRARY_PATH=folder)

    def test_no_driver(self):
        self.assert_absent("no driver is installed", VK_DRIVER_FILES="/nonexistent.json")

    def test_an_old_driver(self):
        self.assert_absent("lacks Vulkan 1.2", ALTERED_VULKAN="old")

    def test_a_missing_feature(self):
        self.assert_absent("it lacks bufferDeviceAddress", ALTERED_VULKAN="lacking")

    def test_the_traits_are_cached(self):
        listing()
        self.assertNotIn("weft-compile", listing(WEFT_LOG="info")[1])

    def test_the_validation_layer_is_loaded(self):
        self.assertIn("libVkLayer_khronos_validation", listing(LD_DEBUG="files")[1])

    def test_the_tool_compiles_for_vulkan(self):
        with tempfile.TemporaryDirectory() as folder:
            source, binary = Path(folder) / "k.cl", Path(folder) / "k.bin"
            source.write_text("kernel void k(global int* x) { x[get_global_id(0)] *= 3; }")
            self.assertEqual(run(BUILD / "bin/weft", "compile", "--target=vulkan", source, "-o", binary).returncode, 0)
            assembly = run(BUILD / "bin/weft", "compile", "--target=vulkan", "--emit=asm", source).stdout
            self.assertIn("OpEntryPoint GLCompute", assembly)


if __name__ == "__main__":
    unittest.main()
