"""Tests `weft run` and `weft compile` on SPIR-V."""

import unittest

from fixture import BUILD, ToolTest

MODULES = BUILD / "tests/extensions/modules"


class Spirv(ToolTest):
    def test_run_finds_the_arguments_by_name(self):
        self.use_own_cache()
        self.assertRegex(self.weft("run", MODULES / "scale.spv", "x=1,2,-3")[0], r"\Ax = 4 8 -12\n")

    def test_checks_and_reports_name_the_modules_lines(self):
        self.use_own_cache()
        errors = self.weft("run", "--check", MODULES / "sycl.spv", "x=2,0", code=1)[1]
        self.assertRegex(errors, r"twice\.cpp:12: .*offset 8")
        self.assertIn("twice.cpp:11:", self.weft("compile", "--report", MODULES / "sycl.spv")[0])

    def test_compile_makes_code_for_a_gpu(self):
        self.assertIn(".entry", self.weft("compile", "--target=nvptx", "--emit=asm", MODULES / "scale.spv")[0])

    def test_a_module_that_cannot_run_is_named_with_the_cause(self):
        (self.folder / "short.spv").write_bytes((MODULES / "scale.spv").read_bytes()[:-6])
        for command in ["run"], ["compile", "--target=x86_64", "-o", "out"]:
            self.assertRegex(self.weft(*command, "short.spv", code=2)[1], r"(?s)(?=.*short\.spv).*truncated")
            self.assertRegex(self.weft(*command, MODULES / "vulkan.spv", code=2)[1], r"(?s)(?=.*vulkan\.spv).*Vulkan")
        self.assertFalse((self.folder / "out").exists())


if __name__ == "__main__":
    unittest.main()
