#!/usr/bin/env python3
"""Runs clang-tidy on every file of a finished build, except those that have passed as they are.

Usage: tidy.py BUILD_FOLDER CACHE_FOLDER
"""

import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLANG_TIDY = "clang-tidy-22"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def inputs_by_object(build: Path) -> dict[str, list[Path]]:
    """What Ninja saw the compiler read for each object file."""
    records = (record.splitlines() for record in output_of("ninja", "-C", build, "-t", "deps").split("\n\n"))
    return {lines[0].split(":")[0]: [build / line.strip() for line in lines[1:]] for lines in records if lines}


def fingerprint(command: str, inputs: list[Path], version: str) -> str:
    """Covers all that decides the result, but not where the checkout is."""
    state = hashlib.sha256((version + command.replace(str(ROOT), "")).encode())
    for path in [ROOT / ".clang-tidy", *inputs]:
        state.update(digest(path))
    return state.hexdigest()


def main() -> int:
    build, passed = (Path(argument).resolve() for argument in sys.argv[1:])
    passed.mkdir(parents=True, exist_ok=True)
    inputs = inputs_by_object(build)
    version = output_of(CLANG_TIDY, "--version")

    def check(entry: dict[str, str]) -> bool:
        words = entry["command"].split()
        stamp = passed / fingerprint(entry["command"], inputs[words[words.index("-o") + 1]], version)
        if stamp.exists():
            return True
        done = subprocess.run([CLANG_TIDY, "--quiet", "-p", str(build), entry["file"]], capture_output=True, text=True)
        if done.returncode != 0:
            print(done.stdout or done.stderr, flush=True)
            return False
        stamp.touch()
        return True

    entries = json.loads((build / "compile_commands.json").read_text())
    ours = [entry for entry in entries if build not in Path(entry["file"]).parents]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(check, ours))) else 1


if __name__ == "__main__":
    sys.exit(main())
