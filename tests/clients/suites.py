"""The clients that run as separate test programs: PyOpenCL, CLBlast and OpenCV."""

import re
import shutil
from collections import Counter
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

from opencv_client import OPERATIONS
from platforms import verdict

PYTHON = "/usr/bin/python3"
PYOPENCL_TESTS = Path("/usr/share/doc/python-pyopencl-doc/examples")
# These half-precision tests fail on Intel's runtime too, and PoCL does not run them.
EXCUSED = {f"{routine} (failed)" for routine in ("iHAMAX", "HAXPYBATCHED", "HGEMMBATCHED")}


def run_pytest(file, session):
    shutil.copytree(PYOPENCL_TESTS, session.folder / "tests")
    if file == "test_enqueue_copy.py":
        session.work = "transfer"
    report = session.folder / "report.xml"
    session.run(PYTHON, "-m", "pytest", "-q", f"--junit-xml={report}", f"tests/{file}", PYOPENCL_TEST="0")
    if not report.exists():
        return verdict(file, False)
    tests = []
    for case in ElementTree.parse(report).iter("testcase"):
        tags = {child.tag for child in case}
        outcome = "failed" if tags & {"failure", "error"} else "skipped" if "skipped" in tags else "passed"
        tests.append((f"{file}::{re.sub('<.*>', 'device', case.get('name'))}", outcome, 1))
    # pytest exits with 1 if tests failed. Any other non-zero code is an error in pytest, or a crash after the report.
    return tests if session.code in (0, 1) else tests + verdict(file, False)


def pyopencl():
    return {file.stem: partial(run_pytest, file.name) for file in sorted(PYOPENCL_TESTS.glob("test_*.py"))}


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
