"""Tests `weft install` and `weft uninstall` on Linux. No test touches the system's own folder."""

import os
import shutil
import subprocess
import unittest

from fixture import DRIVER, ToolTest


class Install(ToolTest):
    def setUp(self):
        super().setUp()
        for variable in "VIRTUAL_ENV", "CONDA_PREFIX":
            self.environment.pop(variable, None)
        self.vendors = self.folder / "vendors é"
        self.file = self.vendors / "weft.icd"

    def platforms(self, folder):
        environment = self.environment | {"OCL_ICD_VENDORS": str(folder)}
        return subprocess.check_output(["clinfo", "--list"], env=environment, text=True)

    def test_the_loader_finds_the_driver_until_it_is_uninstalled(self):
        output, _ = self.weft("install", "--folder", self.vendors.name)
        self.assertIn(f'OCL_ICD_VENDORS="{self.vendors}/"', output)
        self.assertIn("Platform #0: Weft", self.platforms(self.vendors))
        self.weft("uninstall", "--folder", self.vendors)
        self.assertNotIn("Weft", self.platforms(self.vendors))

    def test_other_users_can_read_the_icd_file_whatever_the_umask(self):
        self.addCleanup(os.umask, os.umask(0o077))
        self.weft("install", "--folder", "a/b")
        modes = [(self.folder / name).stat().st_mode & 0o777 for name in ("a", "a/b", "a/b/weft.icd")]
        self.assertEqual(modes, [0o755, 0o755, 0o644])

    def test_both_commands_are_idempotent_and_keep_other_drivers(self):
        self.vendors.mkdir()
        (self.vendors / "other.icd").write_text("libother.so\n")
        for command, left in ("install", ["other.icd", "weft.icd"]), ("uninstall", ["other.icd"]):
            for _ in range(2):
                self.weft(command, "--folder", self.vendors)
                self.assertEqual(sorted(os.listdir(self.vendors)), left)

    def test_the_innermost_environment_is_the_active_one(self):
        for variable in "CONDA_PREFIX", "VIRTUAL_ENV":
            prefix = self.folder / variable
            prefix.mkdir()
            self.environment[variable] = str(prefix)
            output, _ = self.weft("install", "--env")
            self.assertEqual((prefix / "etc/OpenCL/vendors/weft.icd").read_text(), f"{DRIVER}\n")
            self.assertEqual("OCL_ICD_VENDORS" in output, variable == "VIRTUAL_ENV")
        self.weft("uninstall", "--env")
        self.assertEqual(list(self.folder.rglob("*.icd")), [self.folder / "CONDA_PREFIX/etc/OpenCL/vendors/weft.icd"])

    def test_another_installations_file_is_removed_only_if_its_driver_is_named(self):
        other = shutil.copy(DRIVER, self.folder)
        self.weft("install", "--folder", self.vendors, "--driver", other)
        os.remove(other)
        self.assert_refused("uninstall", "--folder", self.vendors, naming=f"--driver {other}")
        self.assertTrue(self.file.exists())
        self.weft("uninstall", "--folder", self.vendors, "--driver", other)
        self.assertFalse(self.file.exists())

    def test_bad_input_is_named_and_changes_nothing(self):
        (self.folder / "file").write_text("text")
        self.assert_refused("install", "--env", naming="no conda or virtual environment")
        self.assert_refused("install", "--env", "--folder", "a", naming="--folder")
        self.assert_refused("install", "--folder", "", naming="--folder")
        self.assert_refused("install", "--folder", "file/a", naming="file/a")
        self.assert_refused("install", "--folder", "a", "--driver", "file", naming="file", code=3)
        self.environment["CONDA_PREFIX"] = str(self.folder / "gone")
        self.assert_refused("install", "--env", naming="CONDA_PREFIX")
        self.assertEqual(os.listdir(self.folder), ["file"])


if __name__ == "__main__":
    unittest.main()
