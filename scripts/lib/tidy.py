#!/usr/bin/env python3
"""Runs clang-tidy on every file of some builds, except files that passed before and are unchanged. Each file is
checked with the compile command of the first build that contains it, possibly as part of a unity batch.

Usage: tidy.py CACHE_FOLDER BUILD_FOLDER...
"""

import hashlib
import json
import os
import re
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
    """Maps each object file to the sources and headers that Ninja recorded as its inputs."""
    records = (record.splitlines() for record in output_of("ninja", "-C", build, "-t", "deps").split("\n\n"))
    return {lines[0].split(":")[0]: [build / line.strip() for line in lines[1:]] for lines in records if lines}


def fingerprint(command: str, inputs: list[Path], version: str) -> str:
    """Hashes everything that affects clang-tidy's result, except the path of the checkout."""
    state = hashlib.sha256((version + command.replace(str(ROOT), "")).encode())
    for path in [ROOT / ".clang-tidy", *inputs]:
        state.update(digest(path))
    return state.hexdigest()


def object_of(entry: dict[str, str]) -> str:
    words = entry["command"].split()
    return words[words.index("-o") + 1]


def sources_of(entry: dict[str, str], build: Path) -> set[Path]:
    """Returns the source files of a compile command, expanding a unity batch and omitting generated files."""
    file = Path(entry["file"])
    names = re.findall(r'#include "(.+)"', file.read_text()) if file.parent.name == "Unity" else [file]
    return {path for path in map(Path, names) if build not in path.parents}


def check_all(build: Path, entries: list[dict[str, str]], passed: Path) -> bool:
    if not entries:
        return True
    # Ninja knows which headers a file includes only after compiling it.
    subprocess.run(["ninja", "--quiet", "-C", str(build), *map(object_of, entries)], check=True)
    inputs = inputs_by_object(build)
    version = output_of(CLANG_TIDY, "--version")

    def check(entry: dict[str, str]) -> bool:
        stamp = passed / fingerprint(entry["command"], inputs[object_of(entry)], version)
        if stamp.exists():
            return True
        done = subprocess.run([CLANG_TIDY, "--quiet", "-p", str(build), entry["file"]], capture_output=True, text=True)
        if done.returncode != 0:
            print(done.stdout or done.stderr, flush=True)
            return False
        stamp.touch()
        return True

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(check, entries)))


def main() -> int:
    passed, *builds = (Path(argument).resolve() for argument in sys.argv[1:])
    passed.mkdir(parents=True, exist_ok=True)
    seen: set[Path] = set()
    clean = True
    for build in builds:
        entries = json.loads((build / "compile_commands.json").read_text())
        new = [entry for entry in entries if not sources_of(entry, build) <= seen]
        seen.update(*(sources_of(entry, build) for entry in new))
        clean &= check_all(build, new, passed)
    return 0 if clean else 1


if __name__ == "__main__":
    sys.exit(main())
