"""The packages from scripts/package work outside the checkout, and uninstall completely."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from fixture import BUILD, SOURCES, ToolTest

SAXPY = "share/doc/weft/examples/saxpy.cl"
OLD_ROOT = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "weft-sysroots/x86_64"
GLIBC = {"c", "m", "dl", "pthread", "rt"}
SQUARES = """
import pyopencl as cl, pyopencl.array, numpy as np
[platform] = [one for one in cl.get_platforms() if one.name == "Weft"]
x = cl.array.arange(cl.CommandQueue(cl.Context(platform.get_devices())), 4, dtype=np.int32)
print((x * x).get())
"""


class Package(ToolTest):
    @classmethod
    def setUpClass(cls):
        output = subprocess.check_output([SOURCES / "scripts/package"], text=True)
        cls.archive, cls.deb, cls.rpm, cls.conda, cls.wheel = (
            SOURCES / re.search(rf"(?m)^dist/.*{end}$", output)[0] for end in ("xz", "deb", "rpm", "bz2", "whl")
        )

    def check_installation(self, prefix):
        self.environment = {}
        tool = prefix / "bin/weft"
        self.assertIn("y = 12 24", self.weft("run", prefix / SAXPY, "2", "1,2", "10,20", tool=tool)[0])
        self.assertIn(
            "values match", self.weft("exec", shutil.copy(BUILD / "bin/vector_add", self.folder), tool=tool)[0]
        )
        files = [path for path in prefix.rglob("*") if path.is_file() and not path.is_symlink()]
        self.assertLess(sum(path.stat().st_size for path in files), 150e6)

    def test_the_archive_works_after_a_move_with_an_empty_environment(self):
        subprocess.run(["tar", "-xf", self.archive], cwd=self.folder, check=True)
        prefix = next(self.folder.iterdir()).rename(self.folder / "moved é")
        self.check_installation(prefix)
        for file in "bin/weft", "bin/weft-compile", "lib/libweft.so", "lib/weft/sdk/lib/libOpenCL.so.1":
            dynamic = subprocess.check_output(["readelf", "--dynamic", prefix / file], text=True)
            self.assertLessEqual(set(re.findall(r"Shared library: \[lib(\w+)", dynamic)), GLIBC | {"gcc_s"})
            self.assertNotIn("PATH", dynamic)
        licences = {path.stem for path in (prefix / "share/doc/weft/licences").iterdir()}
        self.assertGreater(licences, {"Weft", "LLVM", "oneTBB", "hwloc", "spirv-tools"})

        sdk = prefix / "lib/weft/sdk"
        flags = [f"-I{sdk}/include", f"-L{sdk}/lib", "-lOpenCL", f"-Wl,-rpath,{sdk}/lib", "-o", self.folder / "app"]
        subprocess.run(["cc", prefix / "share/doc/weft/examples/vector_add.c", *flags], check=True)
        self.assertIn("Platform: Weft", self.weft(tool=self.folder / "app")[0])

    def test_the_archive_needs_only_an_old_glibc(self):
        subprocess.run(["tar", "-xf", self.archive, "--strip-components=1"], cwd=self.folder, check=True)
        libraries = f"{OLD_ROOT}/lib64:{OLD_ROOT.resolve().parent}/lib"
        loader = shutil.copy(OLD_ROOT / "lib64/ld-2.28.so", self.folder / "bin")  # The tool takes it for itself.
        command = ["--library-path", libraries, self.folder / "bin/weft", "run", SAXPY, "2", "1,2", "10,20"]
        self.assertIn("y = 12 24", self.weft(*command, tool=loader)[0])

    def test_the_rpm_has_the_registration_and_provides_no_loader(self):
        query = ["rpm", f"--dbpath={self.folder}", "--query", "--package", self.rpm]
        files = subprocess.check_output([*query, "--list"], text=True).split()
        self.assertGreater(set(files), {"/etc/OpenCL/vendors/weft.icd", "/usr/lib/libweft.so", "/usr/bin/weft-compile"})
        self.assertNotIn("libOpenCL", subprocess.check_output([*query, "--provides"], text=True))

    def test_pyopencl_finds_the_conda_package_and_the_wheel_with_nothing_set(self):
        prefix = self.folder / "environment"
        conda = ["micromamba", "--yes", "--quiet", "--prefix", prefix]
        pip = [prefix / "bin/python", "-m", "pip", "--quiet"]
        subprocess.run([*conda, "create", "-c", "conda-forge", "python=3.12", "pyopencl", "pip"], check=True)
        self.environment = {"HOME": str(self.folder)}
        # micromamba mishandles a package whose path has a space, or /t/NAME, which it takes for a token.
        package = shutil.copy(self.conda, self.enterContext(tempfile.TemporaryDirectory()))
        for install, remove in (
            ([*conda, "install", "--offline", package], [*conda, "remove", "--offline", "--force", "weft"]),
            ([*pip, "install", "--no-index", self.wheel], [*pip, "uninstall", "--yes", "weft"]),
        ):
            subprocess.run(install, check=True)
            self.assertEqual(self.weft("-c", SQUARES, tool=prefix / "bin/python")[0], "[0 1 4 9]\n")
            output = self.weft("run", prefix / SAXPY, "2", "1,2", "10,20", tool=prefix / "bin/weft")[0]
            self.assertIn("y = 12 24", output)
            subprocess.run(remove, check=True)
            self.assertEqual(list(prefix.rglob("*weft*")), [])
        self.assertLess(self.wheel.stat().st_size, 60e6)

    def test_the_wheels_second_driver_finds_the_compiler(self):
        subprocess.run(["unzip", "-q", self.wheel], cwd=self.folder, check=True)
        prefix = next(self.folder.glob("*.data/data"))
        (prefix / "lib/python3.12/site-packages").mkdir(parents=True)
        package = (self.folder / "pyopencl").rename(prefix / "lib/python3.12/site-packages/pyopencl")
        self.environment = {"OCL_ICD_VENDORS": str(package / ".libs"), "LD_LIBRARY_PATH": str(package / ".libs")}
        self.assertIn("values match", self.weft(tool=BUILD / "bin/vector_add")[0])

    def test_the_deb_installs_and_leaves_nothing_when_removed(self):
        root, database = self.folder / "root", self.folder / "database"
        root.mkdir()
        database.mkdir()
        dpkg = [
            "dpkg",
            f"--instdir={root}",
            f"--admindir={database}",
            "--log=/dev/null",
            "--force-depends,not-root,bad-path",
        ]
        subprocess.run([*dpkg, "--install", self.deb], check=True, capture_output=True)
        registered = (root / "etc/OpenCL/vendors/weft.icd").read_text().strip()
        self.assertTrue((root / registered.lstrip("/")).is_file())
        self.check_installation(root / "usr")
        subprocess.run([*dpkg, "--remove", "weft"], check=True, capture_output=True)
        self.assertEqual(list(root.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
