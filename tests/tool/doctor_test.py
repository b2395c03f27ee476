"""`weft doctor` reports each kind of broken set-up, with no false problems."""

import json
import shutil
import unittest

from fixture import BUILD, DRIVER, TOOL, ToolTest


class Doctor(ToolTest):
    def setUp(self):
        super().setUp()
        self.use_own_cache()
        self.environment["OCL_ICD_VENDORS"] = str(self.folder)
        self.write("weft.icd", f"{DRIVER}\n")
        for variable in "VIRTUAL_ENV", "CONDA_PREFIX":
            self.environment.pop(variable, None)

    def install_only_in_environment(self, variable, *options):
        (self.folder / "weft.icd").unlink()
        prefix = self.folder / "environment"
        (prefix / "lib").mkdir(parents=True)
        self.environment[variable] = str(prefix)
        self.weft("install", "--env", *options)
        return prefix

    def assert_finds(self, cause, naming, tool=TOOL):
        report = json.loads(self.weft("doctor", "--json", code=1, tool=tool)[0])
        problems = [finding for finding in report["findings"] if finding["status"] == "problem"]
        self.assertEqual([problem["cause"] for problem in problems], [cause])
        self.assertIn(str(naming), problems[0]["message"])
        text, _ = self.weft("doctor", code=1, tool=tool)
        self.assertIn(str(naming), text)
        self.assertIn(problems[0]["cure"], text)

    def test_a_healthy_system_runs_a_kernel_and_leaves_no_files(self):
        output, _ = self.weft("doctor")
        self.assertRegex(output, r"ok +loader +libOpenCL.so.1 lists Weft\n")
        self.assertIn("ran a kernel", output)
        self.assertEqual(list(self.cache.iterdir()), [])

    def test_no_loader(self):
        self.write("libOpenCL.so.1", "")  # Shadows the system's loader.
        self.environment["LD_LIBRARY_PATH"] = str(self.folder)
        self.assert_finds("no_loader", "libOpenCL.so.1")

    def test_no_registration(self):
        (self.folder / "weft.icd").unlink()
        self.assert_finds("no_registration", self.folder)

    def test_a_conda_environment_is_checked_with_its_own_loader(self):
        prefix = self.install_only_in_environment("CONDA_PREFIX")
        (prefix / "lib/libOpenCL.so.1").symlink_to(self.environment["WEFT_DROP_IN"])  # A library that lists Weft.
        output, _ = self.weft("doctor")
        self.assertIn(f"{prefix}/etc/OpenCL/vendors/weft.icd names {DRIVER}", output)
        self.assertIn(f"{prefix}/lib/libOpenCL.so.1 lists Weft", output)
        self.assertNotIn("warning", output)

    def test_a_virtual_environment_needs_the_variable_that_the_cure_names(self):
        vendors = self.install_only_in_environment("VIRTUAL_ENV") / "etc/OpenCL/vendors"
        output, _ = self.weft("doctor")
        self.assertIn(f"{vendors}/weft.icd names {DRIVER}", output)
        self.assertIn(f"Set OCL_ICD_VENDORS={vendors}/,", output)
        self.environment["OCL_ICD_VENDORS"] = f"{vendors}/"
        output, _ = self.weft("doctor")
        self.assertIn("lists Weft", output)
        self.assertNotIn("warning", output)

    def test_a_stale_path_in_an_environment(self):
        moved = self.folder / "libweft.so"
        self.install_only_in_environment("CONDA_PREFIX", "--driver", shutil.copy(DRIVER, moved))
        moved.unlink()
        self.assert_finds("stale_path", moved)

    def test_a_stale_path(self):
        self.write("weft.icd", "/moved/lib/libweft.so\n")
        self.assert_finds("stale_path", "/moved/lib/libweft.so")

    def test_the_stale_path_of_another_driver_is_only_a_warning(self):
        self.write("other.icd", "/moved/libother.so\n")
        self.assertRegex(self.weft("doctor")[0], "warning +registration .*libother.so")

    def test_another_installation_is_pointed_out(self):
        self.write("weft.icd", f"{shutil.copy(DRIVER, self.folder)}\n")
        self.assertRegex(self.weft("doctor")[0], "warning +registration .*another Weft")

    def test_it_works_with_sigchld_ignored(self):
        self.assertIn("ran a kernel", self.weft("--ignore-signal=CHLD", TOOL, "doctor", tool="env")[0])

    def test_the_wrong_bitness(self):
        (self.folder / "libweft.so").write_bytes(b"\x7fELF\x01\x01\x01".ljust(52, b"\0"))
        self.write("weft.icd", f"{self.folder}/libweft.so\n")
        self.assert_finds("wrong_bitness", "32-bit")

    def test_a_driver_for_another_processor(self):
        (self.folder / "libweft.so").write_bytes(b"\x7fELF\x02\x01\x01".ljust(18, b"\0") + b"\x15".ljust(46, b"\0"))
        self.write("weft.icd", f"{self.folder}/libweft.so\n")
        self.assert_finds("driver_not_loaded", "another kind of processor")

    def test_a_damaged_driver(self):
        self.write("weft.icd", f"{self.folder}/{self.write('libweft.so', 'text')}\n")
        self.assert_finds("driver_not_loaded", "cannot load the driver")

    def test_a_missing_compiler(self):
        for file in TOOL, DRIVER:
            shutil.copy(file, self.folder)
        self.assert_finds("missing_compiler", self.folder / "weft-compile", tool=self.folder / "weft")

    def test_a_compiler_that_does_not_work(self):
        self.environment["WEFT_COMPILER"] = shutil.which("false")
        self.assert_finds("kernel_fails", "A kernel fails")

    def test_an_unwritable_cache(self):
        self.environment["WEFT_CACHE_DIR"] = str(self.folder / "weft.icd/cache")  # Not even root can create that.
        self.assert_finds("unwritable_cache", "weft.icd/cache")

    def test_a_gpu_driver_that_is_too_old(self):
        self.environment |= {"LD_LIBRARY_PATH": str(BUILD / "tests/fake-cuda"), "FAKE_CUDA": "old", "WEFT_GPU": "1"}
        self.assert_finds("old_gpu_driver", "CUDA 10.2")


if __name__ == "__main__":
    unittest.main()
