"""The table in docs/features.md matches what this target's devices report."""

import json
import os
import re
import subprocess
import unittest

from fixture import BUILD, SOURCE


def documented(column):
    table = (SOURCE / "docs/features.md").read_text().split("\n| feature |")[1]
    heading, _, *rows = (re.split(r" *\| *", line.strip("| ")) for line in f"feature |{table}".splitlines())
    return [row[0].strip("`") for row in rows if row[heading.index(column)] == "yes"]


class Features(unittest.TestCase):
    def test_each_device_has_what_its_column_says(self):
        settings = {"WEFT_GPU": "1", "WEFT_VULKAN": "0"}
        if not BUILD.emulator:
            settings["LD_LIBRARY_PATH"] = f"{BUILD.folder}/tests/fake-cuda"
        answer = subprocess.check_output([*BUILD.emulator, BUILD.tool, "info", "--json"], env=os.environ | settings)
        devices = json.loads(answer)["devices"]
        types = {device["type"] for device in devices}
        self.assertIn("CPU", types)
        if not BUILD.emulator and not BUILD.windows:
            self.assertIn("GPU", types)
        for device in devices:
            reported = device["features"] + device["extensions"]
            reported += [f"OpenCL C {version}" for version in device["opencl_c_versions"]]
            reported += [f"SPIR-V {version}" for version in device["spirv_versions"]]
            self.assertCountEqual(reported, documented("CUDA" if device["type"] == "GPU" else f"{BUILD.bits}-bit CPU"))


if __name__ == "__main__":
    unittest.main()
