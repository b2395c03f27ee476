"""With -g, gdb stops in a kernel and shows its variables, and the kernel's code is in a file for profilers."""

import re
import subprocess
import unittest

from fixture import TOOL, ToolTest

SOURCE = """constant int table[2] = {30, 40};
int twice(int value) {
  return 2 * value;
}
kernel void mirror(global int* out, float scale) {
  local int tile[4];
  int i = get_global_id(0);
  float2 pair = (float2)(i, scale);
  tile[get_local_id(0)] = 10 * i;
  barrier(CLK_LOCAL_MEM_FENCE);
  int other = tile[3 - get_local_id(0)];
  out[i] = other + table[i & 1] + pair.y;
  out[i] = twice(out[i]);
}
"""


class Debugger(ToolTest):
    def gdb(self, *commands):
        self.use_own_cache()
        run = [TOOL, "run", self.write("mirror.cl", SOURCE), "zeros:8", "1.5", "--local", "4", "--options=-g"]
        script = [word for command in ("set breakpoint pending on", *commands) for word in ("-ex", command)]
        return subprocess.check_output(
            ["gdb", "-batch", "-nx", *script, "--args", *run], cwd=self.folder, env=self.environment, text=True
        )

    def test_a_line_after_a_barrier_shows_that_work_items_variables(self):
        shown = ["other", "pair", "scale", "tile", "table"]
        output = self.gdb("break mirror.cl:12 if i == 5", "run", *(f"print {name}" for name in shown), "continue")
        self.assertRegex(output, r"Breakpoint 1, mirror \(.*\) at mirror.cl:12\n12\s+out\[i\] = other")
        self.assertEqual(
            re.findall(r"(?m)^\$\d = (.*)", output), ["60", "{5, 1.5}", "1.5", "{40, 50, 60, 70}", "{30, 40}"]
        )
        self.assertIn("out = 122 122 82 82 202 202 162 162", output)

    def test_a_function_has_its_own_frame(self):
        output = self.gdb("break mirror.cl:3 if value == 101", "run", "backtrace 2")
        self.assertRegex(output, r"#0 +twice \(value=101\) at mirror.cl:3\n#1 +mirror .* at mirror.cl:13")

    def test_the_source_and_the_code_are_in_files(self):
        self.gdb("run")
        (source,), (library,) = self.cache.rglob("source.cl"), self.cache.rglob("*.so")
        self.assertIn(SOURCE, source.read_text())
        self.assertIn(" T weft.mirror\n", subprocess.check_output(["nm", library], text=True))


if __name__ == "__main__":
    unittest.main()
