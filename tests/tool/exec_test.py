"""Tests `weft exec` and `weft profile`."""

import json
import os
import pty
import signal
import sys
import unittest

from fixture import BUILD, TOOL, ToolTest

APPLICATION = """
import numpy as np, pyopencl as cl
queue = cl.CommandQueue(cl.create_some_context(False))
source = "kernel void süß(global int* x) { x[get_global_id(0)] = 1; }"
kernel = cl.Program(queue.context, source).build().all_kernels()[0]
buffer = cl.Buffer(queue.context, 0, 400)
for _ in range(3):
    kernel.set_arg(0, buffer)
    cl.enqueue_nd_range_kernel(queue, kernel, (100,), None)
cl.enqueue_copy(queue, np.zeros(100, np.int32), buffer)
print("done")
raise SystemExit(5)
"""

NAMESAKES = """
import pyopencl as cl
queue = cl.CommandQueue(cl.create_some_context(False))
buffer = cl.Buffer(queue.context, 0, 1 << 20)
for index, launches in ("x[get_global_id(0)] & 255", 2), ("get_global_id(0)", 1):
    kernel = cl.Program(queue.context, "kernel void k(global int* x) {\\n x[%s] = 1; }" % index).build().k
    for _ in range(launches):
        kernel(queue, (1024,), (64,), buffer)
queue.finish()
"""


class Exec(ToolTest):
    def setUp(self):
        super().setUp()
        self.use_own_cache()
        self.scratch = self.folder / "scratch"
        self.scratch.mkdir()
        self.environment |= {"TMPDIR": str(self.scratch), "XDG_CACHE_HOME": str(self.folder)}

    def tearDown(self):
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_a_program_sees_only_weft(self):
        output, errors = self.weft("exec", "clinfo", "--list")
        self.assertRegex(output, r"\APlatform #0: Weft\n.*Device #0.*\n\Z")
        self.assertEqual(errors, "")

    def test_arguments_reach_the_program_unchanged(self):
        words = ["--help", "--check", "--", "[a,b]", "$HOME; *", "", "info", "é"]
        for before in ["exec"], ["exec", "--"], ["profile", "-o", "trace", "--"]:
            self.assertEqual(self.weft(*before, "printf", "%s\n", *words)[0].splitlines(), words)

    def test_exit_codes_and_signals_pass_through(self):
        self.weft("exec", "sh", "-c", "exit 42", code=42)
        self.weft("exec", "sh", "-c", "kill -KILL $$", code=128 + signal.SIGKILL)
        process = self.start("exec", "sh", "-c", "echo ready; exec sleep 60")
        process.stdout.readline()
        process.terminate()
        process.communicate(timeout=30)
        self.assertEqual(process.returncode, 128 + signal.SIGTERM)

    def test_a_hang_up_reaches_the_program_when_the_tool_leads_the_session(self):
        tool, terminal = pty.fork()
        if tool == 0:
            os.execve(TOOL, [TOOL, "exec", "sh", "-c", "echo ready; exec sleep 60"], self.environment)
        os.read(terminal, 5)
        os.close(terminal)
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(tool, 0)[1]), 128 + signal.SIGHUP)

    def test_without_a_loader_the_program_gets_the_drop_in_library(self):
        (self.folder / "libOpenCL.so.1").touch()  # Shadows the system's loader.
        self.environment["LD_LIBRARY_PATH"] = str(self.folder)
        self.assertIn("Platform: Weft", self.weft("exec", BUILD / "bin/vector_add")[0])

    def test_bad_input(self):
        self.assert_refused("exec", naming="PROGRAM")
        self.assert_refused("exec", "--chekc", "true", naming="--chekc")
        self.assert_refused("exec", "no such program", naming="no such program", code=127)
        self.assert_refused("profile", "-o", "no/folder", "echo", "ran", naming="no/folder")

    def test_a_profile_counts_kernels_transfers_and_builds(self):
        output, errors = self.weft("profile", "--json", "-o", 'a "trace"', sys.executable, "-c", APPLICATION, code=5)
        self.assertIn("done", errors)
        rows = {(row["kind"], row["name"]): row for row in json.loads(output)["rows"]}
        self.assertEqual((rows["kernel", "süß"]["count"], rows["kernel", "süß"]["work_items"]), (3, 300))
        self.assertEqual(rows["transfer", "read"]["bytes"], 400)
        self.assertEqual(rows["build", "süß"]["count"], 1)

        events = json.loads((self.folder / 'a "trace"').read_text())["traceEvents"]
        commands = [event for event in events if event.get("cat") in ("kernel", "transfer")]
        self.assertEqual([event["name"] for event in commands], ["süß"] * 3 + ["read"])
        for earlier, later in zip(commands, commands[1:], strict=False):
            self.assertLessEqual(earlier["ts"] + earlier["dur"], later["ts"] + 1e-3)
        self.assertAlmostEqual(sum(event["dur"] for event in commands[:3]) / 1e6, rows["kernel", "süß"]["seconds"])

    def test_the_report_tells_namesakes_apart_and_saves_their_sources(self):
        self.weft("exec", sys.executable, "-c", NAMESAKES)  # Fills PyOpenCL's cache.
        rows = json.loads(self.weft("profile", "--report", "--json", sys.executable, "-c", NAMESAKES)[0])["rows"]
        kernels = {row["count"]: row for row in rows if row["kind"] == "kernel"}
        self.assertEqual(sorted(kernels), [1, 2])
        self.assertNotEqual(kernels[1]["program"], kernels[2]["program"])
        for count, row in kernels.items():
            self.assertEqual("& 255" in (self.folder / row["report"][0]["file"]).read_text(), count == 2)
        self.assertRegex(kernels[1]["report"][0]["text"], "'k' runs in gangs")

        errors = self.weft("profile", "--report", sys.executable, "-c", NAMESAKES)[1]
        self.assertRegex(errors, r"k \(program \w{8}\), .*:\nweft-trace.sources/\S+:1: ")

    def test_a_profile_shows_failed_launches(self):
        self.environment["WEFT_CHECK"] = "1"
        program = NAMESAKES.replace("x[get_global_id(0)] & 255", "-1")
        self.assertRegex(self.weft("profile", sys.executable, "-c", program, code=1)[1], r"k \(program.* \(2 failed\)")

    def test_the_table_sums_all_processes(self):
        _, errors = self.weft("profile", "sh", "-c", '"$0" && "$0"', BUILD / "bin/image_filter")
        self.assertRegex(errors, r"kernel +4 +[\d.]+ [mu]?s +[\d.]+ [mu]?s +blur")
        events = json.loads((self.folder / "weft-trace.json").read_text())["traceEvents"]
        self.assertEqual(len({event["pid"] for event in events}), 2)


if __name__ == "__main__":
    unittest.main()
