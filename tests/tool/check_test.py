"""`--check` finds each kind of fault, reports its location, and does not change the results of correct kernels."""

import json
import sys
import unittest

from fixture import BUILD, SOURCES, ToolTest

PROLOGUE = """constant int table[4] = {1, 2, 3, 4}; global int counts[2]; typedef struct { int a[3]; } Triple;
int second(const int* p) { return p[1]; }
kernel void k(global int* out, global const int* in, local int* shared) {
  local int tile[4]; int own[4] = {1, 2, 3, 4}; int i = get_global_id(0), l = get_local_id(0);
"""
ARGUMENTS = "out=zeros:8", "in=range:16", "shared=4", "--local", "4", "--options=-w -cl-std=CL3.0"

APPLICATION = """
import numpy as np, pyopencl as cl
queue = cl.CommandQueue(cl.create_some_context(False))
kernel = cl.Program(queue.context, "kernel void far(global int* x, long i) {\\n x[i] = 7; }").build().far
buffer = cl.Buffer(queue.context, 0, 4)
for place in 1 << 40, 0:
    event = kernel(queue, (1,), None, buffer, np.int64(place))
    queue.finish()
    print(event.command_execution_status)
result = np.zeros(1, np.int32)
cl.enqueue_copy(queue, result, buffer)
print(result[0])
"""

RACES = """
import pyopencl as cl
queue = cl.CommandQueue(cl.create_some_context(False))
program = cl.Program(queue.context, '''
    kernel void race(global int* x) { *x = get_global_id(0) + 1; }
    kernel void flag(global int* x) { *x = 9; }''').build()
for kernel in [program.race] * 3 + [program.flag]:
    event = kernel(queue, (2,), (2,), cl.Buffer(queue.context, 0, 4))
    queue.finish()
    event.command_execution_status
"""


class Check(ToolTest):
    def setUp(self):
        super().setUp()
        self.use_own_cache()

    def run_body(self, body, *flags, code=0):
        return self.weft("run", *flags, self.write("k.cl", PROLOGUE + body + "}"), *ARGUMENTS, code=code)

    def test_each_fault_is_reported_with_its_line_work_item_and_object(self):
        for body, line, item, what in (
            ("out[i + 1] = 0;", 5, 7, "writes 4 bytes at offset 32 of the global argument 'out', which has 32"),
            ("out[i] = in[i - 1];", 5, 0, "reads 4 bytes at offset -4 of the global argument 'in', which has 64"),
            ("if (i == 5) shared[4] = 1;", 5, 5, "writes 4 bytes at offset 16 of the local argument 'shared'"),
            ("if (i == 6) out[i] = tile[i];", 5, 6, "reads 4 bytes at offset 24 of the local variable 'tile'"),
            ("if (i == 2) own[4] = 1;", 5, 2, "writes 4 bytes at offset 16 of the private variable 'own'"),
            ("out[i] = table[i == 3 ? 4 : 0];", 5, 3, "reads 4 bytes at offset 16 of the constant variable 'table'"),
            ("if (i == 2) counts[i] = 1;", 5, 2, "writes 4 bytes at offset 8 of the global variable 'counts'"),
            ("out[i] = second(in + i + 8);", 2, 7, "reads 4 bytes at offset 64 of the global argument 'in'"),
            ("out[i] = (i == 1 ? out : in)[9];", 5, 1, "reads 4 bytes at offset 36 of the global argument 'out'"),
            ("if (i == 4) for (int* p = own; *p != in[9]; ++p) ;", 5, 4, "reads 4 bytes at offset 16 of the private"),
            ("atomic_inc(&out[i + 1]);", 5, 7, "updates 4 bytes at offset 32 of the global argument 'out'"),
            ("if (i == 0) vstore4((int4)1, 0, out + 5);", 5, 0, r"writes \d+ bytes at offset \d+ of the global"),
            ("if (i == 2) ((global Triple*)out)[i] = *(global Triple*)in;", 5, 2, "writes 12 bytes at offset 24"),
            ("if (i != 6) barrier(CLK_LOCAL_MEM_FENCE);", 5, 4, "waits at a barrier"),
            ("if (i == 4) barrier(1); else\n barrier(1);", 5, 4, "waits at a barrier"),
            ("for (int n = 0; n < 1 + (i == 3); ++n) barrier(1);", 5, 3, "waits at a barrier"),
            ("out[i + 1] = sub_group_reduce_add(i);", 5, 7, "writes 4 bytes at offset 32"),
        ):
            with self.subTest(body):
                output, errors = self.run_body(body, "--check", code=1)
                self.assertEqual(output, "")
                self.assertRegex(errors, rf"\Aweft: k.cl:{line}: in the kernel 'k', work-item \({item}, 0, 0\) {what}")

    def test_correct_kernels_give_the_same_results(self):
        for body in (
            "tile[l] = in[i]; barrier(1); shared[l] = tile[3 - l]; barrier(1); out[i] = shared[(l + 1) % 4] + own[l];",
            "for (int n = 0; n < get_group_id(0) + 1; ++n) { barrier(1); out[i] += table[l]; }",
            "global int* end = out + 100; end[i - 100] = work_group_scan_inclusive_add(in[i]);",
            "if (i >= 4) return; event_t e = async_work_group_copy(tile, in, 4, 0); wait_group_events(1, &e);"
            "out[i] = tile[l] + sub_group_reduce_max(l);",
        ):
            with self.subTest(body):
                plain, checked = (json.loads(self.run_body(body, "--json", *more)[0]) for more in ([], ["--check"]))
                self.assertEqual(checked["results"], plain["results"])

    def test_the_event_fails_and_the_process_continues(self):
        self.environment["XDG_CACHE_HOME"] = str(self.folder)
        output, errors = self.weft("exec", "--check", sys.executable, "-c", APPLICATION, code=1)
        self.assertEqual(output.split(), ["-5", "0", "7"])
        self.assertIn(":2: in the kernel 'far', work-item (0, 0, 0) writes 4 bytes at offset 4398046511104", errors)
        self.assertIn("weft: checked 2 launches: 1 failed", errors)

    def test_keep_going_hides_faults_from_the_program_but_not_from_the_user(self):
        output, errors = self.weft("exec", "--check", "--keep-going", sys.executable, "-c", APPLICATION, code=1)
        self.assertEqual(output.split(), ["0", "0", "7"])
        self.assertIn("writes 4 bytes at offset 4398046511104", errors)
        self.assertIn("checked 2 launches: 1 failed", errors)

    def test_a_run_ends_with_each_distinct_fault_once(self):
        self.environment["XDG_CACHE_HOME"] = str(self.folder)
        errors = self.weft("exec", "--check", sys.executable, "-c", RACES, code=1)[1].splitlines()
        self.assertRegex(errors[0], r":2: in the kernel 'race', .* no barrier is between them \(3 times\)\Z")
        self.assertRegex(errors[1], r":3: in the kernel 'flag', .* harmless")
        self.assertEqual(errors[2:], ["weft: checked 4 launches: 3 failed, with 1 fault"])

        report = json.loads(self.weft("exec", "--check", "--json", sys.executable, "-c", RACES, code=1)[0])
        self.assertEqual((report["exit_code"], report["launches"], report["failed"]), (0, 4, 3))
        self.assertEqual(
            [(fault["kind"], fault["fails"], fault["count"], fault["object"]) for fault in report["faults"]],
            [("race", True, 3, "the global argument 'x'"), ("equal_values", False, 1, "the global argument 'x'")],
        )
        accesses = [(access["line"], access["work_item"]) for access in report["faults"][0]["accesses"]]
        self.assertEqual(accesses, [(2, [1, 0, 0]), (2, [0, 0, 0])])

    def test_a_failed_run_has_faults_in_place_of_results(self):
        report = json.loads(self.run_body("int never; if (i == 3) out[i] = never;", "--check", "--json", code=1)[0])
        self.assertNotIn("results", report)
        self.assertEqual([fault["kind"] for fault in report["faults"]], ["uninitialized"])
        self.assertIn("'never'", report["faults"][0]["object"])

    def test_the_examples_pass(self):
        for example in BUILD / "bin/matrix_product", BUILD / "bin/image_filter", SOURCES / "examples/histogram.py":
            self.environment["XDG_CACHE_HOME"] = str(self.folder)
            python = [sys.executable] if example.suffix else []
            self.assertRegex(self.weft("exec", "--check", *python, example)[1], r"checked [1-9]\d* launch.*: 0 failed")


if __name__ == "__main__":
    unittest.main()
