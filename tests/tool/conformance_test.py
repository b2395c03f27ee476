"""Tests `weft conformance` on suites whose programs are copies of fake_suite.py."""

import json
import os
import pty
import signal
import sys
import termios
import time
import unittest
from pathlib import Path
from xml.etree import ElementTree

from fixture import ToolTest

FAKE_SUITE = f"#!{sys.executable} -IS\n" + Path(__file__).with_name("fake_suite.py").read_text()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "the condition was still false after 60 seconds"
        time.sleep(0.01)


def is_running(process_id):
    try:
        return "(zombie)" not in Path(f"/proc/{process_id}/status").read_text()
    except OSError:
        return False


class ConformanceTest(ToolTest):
    def setUp(self):
        super().setUp()
        self.suites = self.folder / "cts" / "test_conformance"
        self.output = self.folder / "weft-conformance"

    def suite(self, name, tests, program=None, text=FAKE_SUITE):
        folder = self.suites / name
        folder.mkdir(parents=True)
        (folder / "tests.txt").write_text(tests)
        path = folder / (program or f"test_{folder.name}")
        path.write_text(text)
        path.chmod(0o755)
        return folder

    def report(self, *arguments, code=0):
        return json.loads(self.weft("conformance", "cts", "--json", *arguments, code=code)[0])

    def listed(self, *arguments):
        return self.weft("conformance", "cts", "--list", *arguments)[0].splitlines()

    @staticmethod
    def runs(suite):
        return [json.loads(line) for line in (suite / "runs.jsonl").read_text().splitlines()]

    def names_run(self, suite):
        return [run["arguments"][-1] for run in self.runs(suite)]


class Outcomes(ConformanceTest):
    def only_result(self, name, *arguments, code):
        self.suite("one", name)
        (test,) = self.report(*arguments, code=code)["tests"]
        return test["outcome"], test["reason"]

    def test_a_recorded_pass_is_a_pass(self):
        self.assertEqual(self.only_result("pass", code=0), ("pass", ""))

    def test_a_skip_is_neither_a_pass_nor_a_failure(self):
        self.assertEqual(self.only_result("skip", code=0), ("skip", "The device has no cl_khr_teapots."))

    def test_a_pass_that_did_nothing_but_skip_is_a_skip(self):
        self.suite("one", "masked partial")
        self.assertEqual([test["outcome"] for test in self.report()["tests"]], ["skip", "pass"])

    def test_the_banner_is_not_taken_for_a_reason(self):
        self.assertEqual(self.only_result("shrug", code=0), ("skip", "no reason given"))

    def test_a_failure_gives_its_first_error(self):
        self.assertEqual(self.only_result("fail", code=1), ("fail", 'ERROR: got <a> & "b" | ??[0m'))

    def test_a_crash_after_a_pass_is_a_crash(self):
        self.assertEqual(self.only_result("crash", code=1), ("crash", "Segmentation fault"))

    def test_a_bad_exit_code_after_a_pass_is_a_failure(self):
        self.assertEqual(self.only_result("late", code=1), ("fail", "exit code 7"))

    def test_ending_without_a_result_is_a_failure(self):
        self.assertEqual(self.only_result("silent", code=1), ("fail", "ended without a result"))

    def test_a_hanging_test_is_killed_with_its_children(self):
        self.assertEqual(self.only_result("hang", "--time-limit", "10", code=1), ("timeout", "ran for over 10 s"))
        for process_id in (self.suites / "one" / "hanging").read_text().split():
            wait_until(lambda process_id=process_id: not is_running(process_id))

    def test_a_memory_hog_is_stopped(self):
        result = self.only_result("hog", "--memory-limit", "64M", code=1)
        self.assertEqual(result, ("out_of_memory", "used over 64 MiB"))

    def test_a_program_that_cannot_start_fails_and_the_rest_run(self):
        self.suite("broken", "", text="#!/no/such/interpreter\n")
        self.suite("fine", "pass")
        tests = self.report(code=1)["tests"]
        self.assertEqual([(test["suite"], test["outcome"]) for test in tests], [("broken", "fail"), ("fine", "pass")])
        self.assertIn("cannot be run", tests[0]["reason"])

    def test_the_program_that_may_lose_an_argument_runs_one_test_either_way(self):
        suite = self.suite("non_uniform_work_group", "pass")
        self.assertEqual(self.report()["totals"]["pass"], 1)
        (suite / "loses its first argument").touch()
        self.assertEqual(self.report()["totals"]["pass"], 1)

    def test_conversions_are_not_given_the_name_that_would_make_them_run_nothing(self):
        suite = self.suite("conversions", "pass")
        self.assertEqual(self.report()["totals"]["pass"], 1)
        self.assertEqual([run["arguments"] for run in self.runs(suite)], [[]])

    @unittest.skipIf(os.environ.get("WEFT_SANITIZERS"), "clinfo cannot load a driver that has a sanitizer")
    def test_tests_see_only_weft(self):
        self.suite("one", "platforms")
        log = (self.output / self.report()["tests"][0]["log"]).read_text()
        self.assertEqual([line for line in log.splitlines() if "Platform" in line], ["Platform #0: Weft"])

    def test_jobs_run_concurrently_and_are_reported_in_order(self):
        self.suite("one", "meet_a meet_b meet_c pass_d")
        tests = self.report("--jobs", "3", "--time-limit", "60")["tests"]
        self.assertEqual([test["name"] for test in tests], ["meet_a", "meet_b", "meet_c", "pass_d"])


class Selection(ConformanceTest):
    def setUp(self):
        super().setUp()
        self.api = self.suite("api", "get_a get_b set_a")
        self.copies = self.suite("images/clCopyImage", "2D", program="test_cl_copy_images")
        self.suite("sizes", "full_1d quick_1d quick_sum sum")
        (self.api / "test_api.o").touch(0o755)
        (self.api / "test_notes").touch()
        (self.suites / "opencl_conformance_tests_full.csv").write_text(
            "# Copies, images/clCopyImage/test_cl_copy_images never\n"
            "Sizes,sizes/test_sizes full*\n"
            "Copies,images/clCopyImage/test_cl_copy_images\n"
            "CL_DEVICE_TYPE_CPU, Copies (large),images/clCopyImage/test_cl_copy_images max_images all\n"
            "CL_DEVICE_TYPE_GPU, Copies (other),images/clCopyImage/test_cl_copy_images other\n"
        )

    def test_suites_are_selected_by_folder_parent_or_program(self):
        for name in "images", "images/clCopyImage", "clCopyImage", "cl_copy_images":
            self.assertEqual(self.listed(name), ["images/clCopyImage/2D [small_images]"])

    def test_patterns_pick_and_exclude(self):
        self.assertEqual(self.listed("-t", "?et_a", "-t", "sizes/*sum"), ["api/get_a", "api/set_a", "sizes/quick_sum"])
        self.assertEqual(self.listed("-x", "get_*", "api"), ["api/set_a"])

    def test_listing_runs_and_writes_nothing(self):
        self.assertEqual(len(self.listed()), 6)
        self.assertFalse(self.output.exists() or (self.api / "runs.jsonl").exists())

    def test_quick_mode_takes_the_short_forms(self):
        self.assertEqual(self.listed("sizes"), ["sizes/quick_1d", "sizes/quick_sum"])
        self.report("images", "--arg", "use_pitches")
        self.assertEqual(self.runs(self.copies), [{"arguments": ["small_images", "use_pitches", "2D"], "wimpy": True}])

    def test_full_mode_follows_the_suites_table(self):
        self.environment["CL_WIMPY_MODE"] = "1"
        self.assertEqual(len(self.listed("sizes", "api", "--mode", "full")), 7)
        tests = self.report("images", "--mode", "full")["tests"]
        expected = [{"arguments": ["2D"], "wimpy": False}, {"arguments": ["max_images", "2D"], "wimpy": False}]
        self.assertEqual(self.runs(self.copies), expected)
        self.assertNotEqual(tests[0]["log"], tests[1]["log"])

    def test_the_shares_make_up_the_whole(self):
        shares = [self.listed("--share", f"{number}/3") for number in (1, 2, 3)]
        self.assertEqual([len(share) for share in shares], [2, 2, 2])
        self.assertCountEqual([test for share in shares for test in share], self.listed())

    def test_full_mode_writes_the_files_of_a_submission(self):
        self.assertEqual(self.report("--mode", "full", "--share", "1/2")["share"], "1/2")
        log = (self.output / "submission.log").read_text()
        self.assertIn("Every suite that is built, share 1/2\n5 passed, 0 skipped, 0 failed\n", log)
        self.assertRegex(log, r"==== api/set_a\n(.+\n)*set_a\.\.\.\n\n==== pass after ")
        self.assertIn("Compute Device Type: CL_DEVICE_TYPE_CPU\n", (self.output / "submission_details.txt").read_text())
        self.report("api", "--mode", "full")
        self.assertIn("A selection of tests", (self.output / "submission.log").read_text())

    def test_bad_input_is_named_and_nothing_is_written(self):
        (self.folder / "empty").mkdir()
        (self.folder / "other.json").write_text('{"schema": 1, "tests": [3]}')
        self.assert_refused("conformance", naming="CTS_BUILD_DIR")
        for folder in "nowhere", "empty":
            self.assert_refused("conformance", folder, naming=folder)
        for arguments, naming in [
            (["apis"], "apis"),
            *((["--share", share], share) for share in ("0/2", "3/2", "0.5", "7/7")),
            (["--test", "put_*"], "put_*"),
            (["--exclude", "*"], "--exclude"),
            (["--jobs", "0"], "--jobs"),
            (["--mode", "slow"], "--mode"),
            (["--time-limit", "soon"], "--time-limit"),
            (["--memory-limit", "12"], "--memory-limit"),
            (["--compare", "missing.json"], "missing.json"),
            (["--compare", "other.json"], "other.json"),
            (["--output", "other.json/out"], "other.json/out"),
        ]:
            self.assert_refused("conformance", "cts", *arguments, naming=naming)
        self.assert_refused("conformance", "cts", "--device", "99", naming="--device", code=3)
        self.assertFalse(self.output.exists())


class Reports(ConformanceTest):
    def test_all_formats_have_the_same_counts_and_escape_text(self):
        self.suite("a", "crash fail pass_<&> skip")
        self.suite("b", "pass ../../pass")
        summary, _ = self.weft("conformance", "cts", code=1)
        self.assertRegex(summary, r"\ntotal +3 +2 +1 ")

        report = json.loads((self.output / "report.json").read_text())
        del report["totals"]["seconds"]
        self.assertEqual(report["totals"], dict(fail=1, crash=1, timeout=0, out_of_memory=0, skip=1) | {"pass": 3})
        self.assertEqual(report["suites"]["b"]["pass"], 2)
        for test in report["tests"]:
            log = (self.output / test["log"]).resolve()
            self.assertEqual(log.parent, self.output / "logs" / test["suite"])
            self.assertIn(f"\n{test['name']}...\n", log.read_text(errors="replace"))

        junit = ElementTree.parse(self.output / "junit.xml").getroot()
        self.assertEqual([junit.get(key) for key in ("tests", "failures", "errors", "skipped")], ["6", "1", "1", "1"])
        cases = {case.get("name"): [child.tag for child in case] for case in junit[0]}
        self.assertEqual(cases, {"crash": ["error"], "fail": ["failure"], "pass_<&>": [], "skip": ["skipped"]})
        self.assertEqual(junit.find(".//failure").get("message"), report["tests"][1]["reason"])

        markdown = (self.output / "report.md").read_text()
        self.assertIn("| total | 3 | 1 | 1 | 0 | 0 | 1 |", markdown)
        self.assertIn(r'got \<a\> \& "b" \| ', markdown)
        self.assertIn("| a | The device has no cl_khr_teapots. | skip |", markdown)

    def test_changes_since_the_last_report_or_a_named_one(self):
        suite = self.suite("a", "fail_mended gone pass_lost pass_same")
        self.assertIsNone(self.report(code=1)["comparison"])
        (self.folder / "old.json").write_bytes((self.output / "report.json").read_bytes())
        (suite / "tests.txt").write_text("fail_mended new_a new_b pass_lost pass_same")
        (suite / "fail_mended.as").write_text("pass")
        (suite / "pass_lost.as").write_text("skip")

        comparison = self.report()["comparison"]
        changes = [(change["name"], change["before"], change["after"]) for change in comparison["changes"]]
        self.assertEqual(changes, [("fail_mended", "fail", "pass"), ("pass_lost", "pass", "skip")])
        self.assertEqual((comparison["only_now"], comparison["only_before"]), (2, 1))
        self.assertEqual(self.report()["comparison"]["changes"], [])
        self.assertIn("a/pass_lost: pass -> skip", self.weft("conformance", "cts", "--compare", "old.json")[0])
        self.assertIn("| a/fail_mended | fail | pass |", (self.output / "report.md").read_text())

    def test_a_terminal_gets_a_bar_that_fits_and_a_file_a_line_per_test(self):
        self.suite("a", "pass_a pass_with_a_name_that_is_too_long_to_fit")
        self.assertRegex(self.weft("conformance", "cts")[1], r"\A1/2 pass a/pass_a .*\n2/2 pass .*\n\Z")
        screen, terminal = pty.openpty()
        termios.tcsetwinsize(terminal, (24, 60))
        self.environment["TERM"] = "xterm"
        self.start("conformance", "cts", stderr=terminal).communicate()
        shown = os.read(screen, 1 << 16).decode()
        os.close(screen)
        os.close(terminal)
        self.assertIn("[############------------] 1/2, 0 failed  a/pass_with", shown)
        self.assertLess(max(map(len, shown.split("\r"))), 60)


class Resuming(ConformanceTest):
    def interrupt(self, how=signal.SIGINT):
        """Interrupts a run while its third test hangs, and makes that test pass next time."""
        suite = self.suite("a", "fail pass hang skip")
        process = self.start("conformance", "cts")
        wait_until((suite / "hanging").exists)
        self.assert_refused("conformance", "cts", "--restart", naming="another run")
        process.send_signal(how)
        process.communicate(timeout=60)
        self.assertEqual(process.returncode, -how if how == signal.SIGKILL else 130)
        test_process, its_child = map(int, (suite / "hanging").read_text().split())
        wait_until(lambda: not is_running(test_process))
        if how == signal.SIGKILL:
            os.kill(its_child, signal.SIGKILL)
        self.assertFalse((self.output / "report.json").exists())
        (suite / "hang.as").write_text("pass")
        (suite / "runs.jsonl").unlink()
        return suite

    def test_the_same_command_runs_only_the_rest(self):
        suite = self.interrupt()
        self.assertEqual([test["outcome"] for test in self.report(code=1)["tests"]], ["fail", "pass", "pass", "skip"])
        self.assertEqual(self.names_run(suite), ["hang", "skip"])
        self.report(code=1)
        self.assertEqual(self.names_run(suite)[2:], ["fail", "pass", "hang", "skip"])

    def test_a_killed_run_with_a_truncated_journal_loses_only_one_test(self):
        suite = self.interrupt(signal.SIGKILL)
        journal = self.output / "unfinished.jsonl"
        journal.write_bytes(journal.read_bytes()[:-10])
        self.report(code=1)
        self.assertEqual(self.names_run(suite), ["pass", "hang", "skip"])

    def test_restart_runs_all(self):
        suite = self.interrupt(signal.SIGTERM)
        self.report("--restart", code=1)
        self.assertEqual(len(self.runs(suite)), 4)

    def test_results_from_other_conditions_are_not_reused(self):
        suite = self.interrupt()
        self.report("--memory-limit", "1G", code=1)
        self.assertEqual(len(self.runs(suite)), 4)


if __name__ == "__main__":
    unittest.main()
