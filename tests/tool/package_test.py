"""The packages from scripts/package work outside the checkout, and uninstall completely."""

import re
import shutil
import subprocess
import unittest

from fixture import BUILD, SOURCES, ToolTest

SAXPY = "share/doc/weft/examples/saxpy.cl"


class Package(ToolTest):
    @classmethod
    def setUpClass(cls):
        output = subprocess.check_output([SOURCES / "scripts/package"], text=True)
        cls.archive, cls.deb = (SOURCES / re.search(rf"(?m)^dist/.*{end}$", output)[0] for end in ("xz", "deb"))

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
            self.assertLessEqual(set(re.findall(r"Shared library: \[lib(\w+)", dynamic)), {"c", "m", "gcc_s"})
            self.assertNotIn("PATH", dynamic)
        licences = {path.stem for path in (prefix / "share/doc/weft/licences").iterdir()}
        self.assertGreater(licences, {"Weft", "LLVM", "oneTBB", "hwloc", "spirv-tools"})

        sdk = prefix / "lib/weft/sdk"
        flags = [f"-I{sdk}/include", f"-L{sdk}/lib", "-lOpenCL", f"-Wl,-rpath,{sdk}/lib", "-o", self.folder / "app"]
        subprocess.run(["cc", prefix / "share/doc/weft/examples/vector_add.c", *flags], check=True)
        self.assertIn("Platform: Weft", self.weft(tool=self.folder / "app")[0])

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
