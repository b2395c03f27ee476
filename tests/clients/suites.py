"""The clients from Debian that run as test programs: PyOpenCL, CLBlast, OpenCV, ViennaCL and Boost.Compute."""

import re
from collections import Counter
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

from opencv_client import OPERATIONS
from platforms import verdict

PYTHON = "/usr/bin/python3"
PYOPENCL_TESTS = Path("/usr/share/doc/python-pyopencl-doc/examples")


def run_pytest(python, path, session, **settings):
    file = path.name
    if file == "test_enqueue_copy.py":
        session.work = "transfer"
    report = session.folder / "report.xml"
    options = ["-q", "-p", "no:cacheprovider", f"--junit-xml={report}"]
    session.run(python, "-B", "-m", "pytest", *options, path, PYOPENCL_TEST="0", **settings)
    if not report.exists():
        return verdict(file, False)
    tests = []
    for case in ElementTree.parse(report).iter("testcase"):
        tags = {child.tag for child in case}
        outcome = "failed" if tags & {"failure", "error"} else "skipped" if "skipped" in tags else "passed"
        tests.append((f"{file}::{re.sub('<.*>', 'device', case.get('name'))}", outcome, 1))
    # pytest exits with 1 if tests failed, and 5 if there are none. Any other code is an error, or a late crash.
    return tests if session.code in (0, 1, 5) else tests + verdict(file, False)


def pyopencl():
    return {file.stem: partial(run_pytest, PYTHON, file) for file in sorted(PYOPENCL_TESTS.glob("test_*.py"))}


def run_cases(command, session, **settings):
    """Runs a client of our own, which prints `passed NAME` or `failed NAME` for each case."""
    succeeded, output = session.run(*command, **settings)
    cases = [(name, outcome, 1) for outcome, name in re.findall(r"(?m)^(passed|failed) (.+)$", output)]
    return cases if succeeded else cases + verdict("the end", False)


def run_library_client(name, session):
    source = Path(__file__).with_name(f"{name}_client.cpp")
    return run_cases([session.build(source, "c++", "-std=c++17", "-w", "-lOpenCL")], session)


def viennacl():
    return {"all": partial(run_library_client, "viennacl")}


def boost():
    return {"all": partial(run_library_client, "boost")}


def run_clblast(program, session):
    succeeded, output = session.run(program, "-q")
    _, *pieces = re.split(r"Starting tests for the \S*?'(\w+)'", output)
    totals = Counter()
    for routine, text in zip(pieces[::2], pieces[1::2], strict=True):
        for count, kind in re.findall(r"(\d+) test\(s\) (passed|skipped|failed)", text):
            totals[routine, kind] += int(count)
    tests = [(f"{routine} ({kind})", kind, count) for (routine, kind), count in totals.items() if count > 0]
    # A program exits with 1 if tests failed. Any other non-zero code means that some tests did not run.
    finished = succeeded or (session.code == 1 and any(kind == "failed" for _, kind, _ in tests))
    return tests if finished and pieces else tests + verdict(program.name, False)


def clblast():
    programs = sorted(Path("/usr/bin").glob("clblast_test_x*"))
    return {program.name.removeprefix("clblast_test_"): partial(run_clblast, program) for program in programs}


def run_opencv(name, session):
    client = Path(__file__).with_name("opencv_client.py")
    return verdict(name, session.run(PYTHON, client, name, OPENCV_OPENCL_DEVICE=":CPU:0")[0])


def opencv():
    """Each operation gets its own process and launch count, since OpenCV silently falls back to CPU code."""
    return {name: partial(run_opencv, name) for name in OPERATIONS}
