"""Tests `weft info`, and the behaviour that all commands share."""

import json
import re
import shutil
import subprocess
import unittest

from fixture import DRIVER, TOOL, ToolTest


class CommandLine(ToolTest):
    def test_help_shows_examples(self):
        for command in [], ["info"], ["install"], ["uninstall"], ["conformance"]:
            output, _ = self.weft(*command, "--help")
            self.assertRegex(output, "Examples:\n  " + " ".join(["weft", *command]))

    def test_version_is_the_platforms(self):
        version = re.fullmatch(r"weft (\S+)\n", self.weft("--version")[0])[1]
        platform = json.loads(self.weft("info", "--json")[0])["platform"]
        self.assertEqual(platform["version"], f"OpenCL 3.1 Weft {version}")

    def test_a_missing_command_is_an_error_that_lists_the_commands(self):
        self.assertIn("conformance", self.weft(code=2)[1])

    def test_unknown_commands_and_flags_are_named(self):
        self.assert_refused("inform", naming="inform")
        self.assert_refused("info", "--jason", naming="--jason")


class Info(ToolTest):
    def test_json_agrees_with_clinfo(self):
        device = json.loads(self.weft("info", "--json")[0])["devices"][0]
        vendors = {"OCL_ICD_VENDORS": str(DRIVER)}
        raw = subprocess.check_output(["clinfo", "--raw", "-d", "0:0"], env=self.environment | vendors, text=True)
        expected = dict(re.findall(r"(CL_\w+) +(.*)", raw))
        for key, query in {
            "name": "CL_DEVICE_NAME",
            "driver_version": "CL_DRIVER_VERSION",
            "compute_units": "CL_DEVICE_MAX_COMPUTE_UNITS",
            "address_bits": "CL_DEVICE_ADDRESS_BITS",
            "max_work_group_size": "CL_DEVICE_MAX_WORK_GROUP_SIZE",
            "global_memory_bytes": "CL_DEVICE_GLOBAL_MEM_SIZE",
            "max_allocation_bytes": "CL_DEVICE_MAX_MEM_ALLOC_SIZE",
            "local_memory_bytes": "CL_DEVICE_LOCAL_MEM_SIZE",
        }.items():
            self.assertEqual(str(device[key]), expected[query], key)
        self.assertEqual(device["extensions"], expected["CL_DEVICE_EXTENSIONS"].split())
        self.assertEqual(device["type"], "CPU")
        self.assertIn("3.0", device["opencl_c_versions"])
        self.assertIn("1.4", device["spirv_versions"])

    def test_a_setting_reports_an_older_version(self):
        for version in "1.2", "3.0":
            self.environment["WEFT_OPENCL_VERSION"] = version
            answer = json.loads(self.weft("info", "--json")[0])
            for owner in answer["platform"], answer["devices"][0]:
                self.assertEqual(owner["version"].split()[1], version)
            self.assertEqual(answer["devices"][0]["opencl_c_versions"][-1], version)

    def test_text_has_the_device_and_all_its_extensions(self):
        device = json.loads(self.weft("info", "--json")[0])["devices"][0]
        output, _ = self.weft("info")
        self.assertIn("Platform: Weft\n", output)
        self.assertIn(f"Device 0: {device['name']}\n", output)
        self.assertLessEqual({*device["extensions"], *device["features"]}, set(output.split()))

    def test_a_moved_copy_uses_the_driver_beside_it_even_through_a_link(self):
        prefix = self.folder / "moved"
        for file in TOOL, DRIVER:
            (prefix / file.parent.name).mkdir(parents=True)
            shutil.copy(file, prefix / file.parent.name)
        link = self.folder / "link"
        link.symlink_to(prefix / "bin" / "weft")
        library = prefix / "lib" / DRIVER.name
        self.assertEqual(json.loads(self.weft("info", "--json", tool=link)[0])["library"], str(library))
        library.unlink()
        self.assert_refused("info", tool=link, naming=DRIVER.name, code=3)

    def test_a_file_that_is_not_a_driver_is_named(self):
        (self.folder / "notes.so").write_text("notes")
        self.assert_refused("info", "--driver", "notes.so", naming="notes.so", code=3)


if __name__ == "__main__":
    unittest.main()
