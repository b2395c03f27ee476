"""A fake program of the conformance suite. Each test's name selects its behaviour.

The tests are listed in tests.txt in the working folder, and each run is logged to runs.jsonl there. If a file such as
pass_a.as exists, its contents override the behaviour of the test pass_a.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path


def record(name, result):
    # As in the real suite, the backslash is not escaped.
    text = f'{{\n\t"cmd": "C:\\cts",\n\t"args": "pass",\n\t"results": {{\n\t\t"{name}": "{result}"\n\t}}\n}}\n'
    Path(os.environ["CL_CONFORMANCE_RESULTS_FILENAME"]).write_text(text)


def act(name, behaviour):
    match behaviour.split("_")[0]:
        case "fail":
            os.write(1, b'ERROR: got <a> & "b" | \xff\x1b[0m\nERROR: a later one\n')
            record(name, "fail")
            sys.exit(1)
        case "skip":
            print(f"The device has no cl_khr_teapots.\n{name} test not supported\nPASSED sub-test.\nPASSED test.")
            record(name, "skip")
        case "masked" | "partial":
            if behaviour == "partial":
                print("Testing cups")
            print(f"No teapots. Skipping test.\n{name} passed\nPASSED test.")
            record(name, "pass")
        case "shrug":
            record(name, "skip")
        case "crash":
            record(name, "pass")
            os.kill(os.getpid(), signal.SIGSEGV)
        case "hang":
            child = subprocess.Popen(["sleep", "100"])
            Path("draft").write_text(f"{os.getpid()} {child.pid}")
            Path("draft").rename("hanging")
            time.sleep(100)
        case "hog":
            blocks = [b"x" * (1 << 20) for _ in range(512)]
            time.sleep(len(blocks))
        case "silent":
            print("PASSED test.")
        case "late":
            record(name, "pass")
            sys.exit(7)
        case "meet":
            Path(f"{name}.here").touch()
            while len(list(Path().glob("*.here"))) < 3:
                time.sleep(0.01)
            record(name, "pass")
        case "platforms":
            subprocess.run(["clinfo", "--list"], check=True)
            record(name, "pass")
        case _:
            record(name, "pass")


def main(arguments):
    names = Path("tests.txt").read_text().split()
    if arguments == ["--list"]:
        print("A banner\n" + "".join(f"\t{name}\n" for name in names))
        return
    with open("runs.jsonl", "a") as runs:
        print(json.dumps({"arguments": arguments, "wimpy": "CL_WIMPY_MODE" in os.environ}), file=runs)
    if Path("loses its first argument").exists():
        arguments = arguments[1:]
    if len(set(arguments)) < len(arguments) or os.environ["CL_DEVICE_TYPE"] != "CL_DEVICE_TYPE_CPU":
        sys.exit("ERROR: bad arguments")
    name = arguments[-1] if arguments else names[0]
    other = Path(f"{name}.as")
    print(f"Supports teapots: NO\nsizeof( void*) = 8  (device)\n{name}...", flush=True)
    act(name, other.read_text() if other.exists() else name)


main(sys.argv[1:])
