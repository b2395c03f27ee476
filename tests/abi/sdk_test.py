"""Installs the SDK, moves it, and builds programs with it as a user would."""

import os
import shlex
import shutil
import tempfile
import unittest
from pathlib import Path

from fixture import BUILD, SOURCE, run

CLIENT = SOURCE / "examples/vector_add.c"
SUFFIX = ".exe" if BUILD.windows else ""
# Makes programs search their own folder for libraries, as on Windows, and before an emulator's LD_LIBRARY_PATH.
RPATH_FLAGS = [] if BUILD.windows else ["-Wl,--disable-new-dtags", "-Wl,-rpath,$ORIGIN"]


class Sdk(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.root = Path(cls.enterClassContext(tempfile.TemporaryDirectory(dir=BUILD.folder)))
        run(BUILD.cmake, "--install", BUILD.folder, "--prefix", "/first", env=os.environ | {"DESTDIR": str(cls.root)})
        cls.sdk = (cls.root / "first").rename(cls.root / "moved here") / BUILD.sdk_in_prefix
        if BUILD.emulator and not BUILD.windows:  # Such a build installs no compiler, since it uses the host's.
            (cls.root / "moved here/bin/weft-compile").hardlink_to((Path(BUILD.folder) / "bin/weft-compile").resolve())
        cls.drop_in = cls.sdk / ("bin/OpenCL.dll" if BUILD.windows else "lib/libOpenCL.so.1")

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="é ж ", dir=self.root))
        self.program = self.folder / f"client{SUFFIX}"

    def assert_runs(self, compiler_folder, **settings):
        """Runs the program with no registered driver and no cache, so it needs the drop-in and a compiler."""
        settings |= {"OCL_ICD_VENDORS": str(self.root / "none"), "WEFT_CACHE": "0", "WEFT_LOG": "info"}
        output = run(*BUILD.emulator, self.program, env=os.environ | settings).replace("\\", "/")
        self.assertIn(f"{compiler_folder.as_posix()}/weft-compile{SUFFIX}", output)
        self.assertIn("Platform: Weft", output)

    def copy_beside_program(self):
        shutil.copy(self.drop_in, self.folder)
        (self.folder / f"weft-compile{SUFFIX}").hardlink_to(self.root / "moved here/bin" / f"weft-compile{SUFFIX}")

    def build_with_cmake(self, mode):
        (self.folder / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.20)
            project(Client C)
            set(CMAKE_FIND_ROOT_PATH "{self.sdk.as_posix()}") # A cross-build looks nowhere else.
            find_package(OpenCL 3.0 REQUIRED {mode})
            add_executable(client "{CLIENT.as_posix()}")
            target_link_libraries(client OpenCL::OpenCL {" ".join(RPATH_FLAGS)})""")
        run(
            BUILD.cmake,
            "-GNinja",
            "-S.",
            "-B.",
            *BUILD.cmake_options,
            f"-DCMAKE_PREFIX_PATH={self.sdk}",
            cwd=self.folder,
        )
        self.assertIn(f"{self.sdk.as_posix()}/include", run(BUILD.cmake, "--build", self.folder, "--verbose"))
        if BUILD.windows:
            self.copy_beside_program()
        self.assert_runs(self.folder if BUILD.windows else self.sdk / "bin")

    def test_its_cmake_package(self):
        self.build_with_cmake("CONFIG")

    def test_cmakes_own_module(self):
        self.build_with_cmake("MODULE")

    def test_pkg_config_and_then_the_drop_in_beside_the_program(self):
        search = {"PKG_CONFIG_LIBDIR": str(self.sdk / "lib/pkgconfig")}
        flags = shlex.split(run("pkg-config", "--cflags", "--libs", "OpenCL", env=os.environ | search))
        run(*BUILD.c_compiler, CLIENT, *flags, *RPATH_FLAGS, "-o", self.program)
        self.copy_beside_program()
        self.assert_runs(self.folder)

    def test_the_drop_in_alone_finds_the_compiler_on_the_path(self):
        run(
            *BUILD.c_compiler,
            CLIENT,
            f"-I{self.sdk}/include",
            f"-L{self.sdk}/lib",
            "-lOpenCL",
            *RPATH_FLAGS,
            "-o",
            self.program,
        )
        shutil.copy(self.drop_in, self.folder)
        # Under Wine, the emulator puts the build's own programs on the path.
        programs = Path(BUILD.folder) / "bin"
        self.assert_runs(programs, PATH=f"{programs}{os.pathsep}{os.environ['PATH']}")


if __name__ == "__main__":
    unittest.main()
