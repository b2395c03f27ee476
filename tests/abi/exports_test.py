"""Checks the libraries' exports and imports against entry_points.def, the headers and the system's loader."""

import re
import unittest

from fixture import BUILD, DROP_IN, ENTRY_POINTS, SDK, llvm

API = {entry.name for entry in ENTRY_POINTS if entry.exported.startswith("api")}
# Headers older than OpenCL 3.1 do not declare this.
VERSION_3_1 = """extern CL_API_ENTRY cl_int CL_API_CALL
clGetKernelSuggestedLocalWorkSize(cl_command_queue, cl_kernel, cl_uint, const size_t*, const size_t*, size_t*);
"""


def exports_of(library):
    if BUILD.windows:
        return set(re.findall(r"Name: (.*)", llvm("llvm-readobj", "--coff-exports", library)))
    symbols = llvm("llvm-nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split()
    return {symbol for symbol in symbols if not symbol.startswith("OPENCL_")}  # GNU ld lists each version too.


def compile_with_headers(source, *options):
    head = "#define CL_TARGET_OPENCL_VERSION 300\n#define CL_USE_DEPRECATED_OPENCL_1_0_APIS\n#include <CL/cl_gl.h>\n"
    head += VERSION_3_1
    return llvm(
        "clang", "-w", "-ffreestanding", f"-I{SDK}/include", *options, "-xc", "-", "-o", "-", input=head + source
    )


class Exports(unittest.TestCase):
    def test_the_list_has_every_function_of_the_headers(self):
        declared = re.findall(r"\bextern\b[^;({]*\b(cl\w+)\s*\(", compile_with_headers("", "-E"))
        self.assertEqual(API, {name for name in declared if not name.endswith(("KHR", "INTEL"))})

    def test_the_icd_exports_only_what_loaders_look_up(self):
        self.assertEqual(
            exports_of(BUILD.icd),
            {
                "clGetExtensionFunctionAddress",
                "clGetExtensionFunctionAddressForPlatform",
                "clGetPlatformInfo",
                "clIcdGetPlatformIDsKHR",
            },
        )


@unittest.skipIf(BUILD.windows, "for Linux")
class Linux(unittest.TestCase):
    def test_the_drop_in_exports_exactly_the_list(self):
        listed = {f"{entry.name}@@OPENCL_{entry.version}" for entry in ENTRY_POINTS if entry.exported != "icd"}
        self.assertEqual(exports_of(DROP_IN), listed)

    def test_the_drop_in_has_the_symbol_versions_and_soname_of_the_systems_loader(self):
        loaders = {symbol for symbol in exports_of(BUILD.loader) if re.search(r"@@OPENCL_([12]\.\d|3\.0)$", symbol)}
        self.assertGreaterEqual(len(loaders), len(API) - 1)
        self.assertEqual(loaders - exports_of(DROP_IN), set())
        self.assertIn("soname: [libOpenCL.so.1]", llvm("llvm-readelf", "--dynamic", DROP_IN))


@unittest.skipUnless(BUILD.windows, "for Windows")
class Windows(unittest.TestCase):
    def test_the_drop_in_exports_exactly_the_list_undecorated(self):
        self.assertEqual(exports_of(DROP_IN), API)

    def test_only_system_dlls_are_imported(self):
        system = r"(?i)(advapi32|kernel32|msvcrt|ntdll|shell32|user32|ucrtbase|api-ms-win-[-\w]+)\.dll"
        for file in DROP_IN, BUILD.icd, BUILD.tool:
            needed = re.findall(r"Name: (.*)", llvm("llvm-readobj", "--coff-imports", file))
            self.assertIn("KERNEL32.dll", needed)
            self.assertEqual([dll for dll in needed if not re.fullmatch(system, dll)], [], file)

    def test_import_libraries_have_the_names_that_each_compiler_asks_for(self):
        processor = {("x86", 32): "i686", ("x86", 64): "x86_64"}.get((BUILD.processor, BUILD.bits), BUILD.processor)
        for abi, library in ("gnu", "libOpenCL.dll.a"), ("msvc", "OpenCL.lib"):
            assembly = compile_with_headers(
                f"void* all[] = {{{','.join(API)}}};", "-S", f"--target={processor}-windows-{abi}"
            )
            wanted = set(re.findall(r"\.(?:long|quad|xword)\s+(_?cl\S+)", assembly))
            symbols = llvm("llvm-nm", "--defined-only", "--format=just-symbols", SDK / "lib" / library).split()
            self.assertEqual({symbol for symbol in symbols if re.match("_?cl", symbol)}, wanted)
            self.assertEqual(len(wanted), len(API))
            self.assertIn("_clFinish@4" if BUILD.bits == 32 else "clFinish", wanted)


if __name__ == "__main__":
    unittest.main()
