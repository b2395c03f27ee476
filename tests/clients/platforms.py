"""Runs a client's commands on Weft or on another platform."""

import json
import os
import subprocess
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"
UNPACKED = BUILD / "clients/unpacked"  # scripts/test puts PyOpenCL and hashcat there.
TIME_LIMIT = "3600"
MEMORY_LIMIT = f"--as={8 << 30}"
# Each part gets its own folder for these variables, so that concurrent parts do not interfere.
PRIVATE_FOLDERS = ["HOME", "TMPDIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"]


def verdict(name, passed):
    return [(name, "passed" if passed else "failed", 1)]


class Session:
    """Runs one part's commands. `launches` counts the kernels that Weft ran, and is None for a peer."""

    work = "kernel"  # Or "transfer", for a part that has no kernels.
    code = None  # The last command's exit code.

    def __init__(self, folder, log, environment, prefix, launches):
        self.folder, self.log, self.prefix, self.launches = folder, log, prefix, launches
        self.environment = os.environ | dict.fromkeys(PRIVATE_FOLDERS, str(folder)) | environment
        self.environment["PYTHONPATH"] = str(UNPACKED / "usr/lib/python3/dist-packages")

    def build(self, source, compiler, *options):
        """Compiles a program unless it is up to date, and returns its path."""
        program = BUILD / "clients/programs" / source.stem
        if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
            program.parent.mkdir(exist_ok=True)
            subprocess.run([compiler, source, *options, "-o", program], check=True)
        return program

    def run(self, *command, **environment):
        """Runs a command. Returns whether it succeeded, and its output."""
        done = subprocess.run(
            ["prlimit", MEMORY_LIMIT, "timeout", TIME_LIMIT, *self.prefix, *map(str, command)],
            cwd=self.folder,
            env=self.environment | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
        )
        self.code, output = done.returncode, done.stderr
        if self.launches is None:
            output += done.stdout
        elif done.stdout:
            self.launches += sum(row["count"] for row in json.loads(done.stdout)["rows"] if row["kind"] == self.work)
        print("$", *command, f"\n{output}\nexit code {done.returncode}", file=self.log, flush=True)
        return done.returncode == 0, output


def cache_of(name):
    return {"XDG_CACHE_HOME": str(BUILD / "clients" / name / "cache")}


class Weft:
    name = "weft"

    def session(self, folder, log):
        profile = [BUILD / "bin/weft", "profile", "--json"]
        return Session(folder, log, cache_of(self.name) | {"WEFT_GPU": "0", "WEFT_MEMORY_MB": "2048"}, profile, 0)


class Peer:
    def __init__(self, name, icd):
        self.name = name
        self.environment = cache_of(name) | {"OCL_ICD_VENDORS": icd, "POCL_MEMORY_LIMIT": "2"}
        # A platform from conda needs conda's libstdc++, which must be preloaded or the client loads the system's.
        prefix = Path(os.path.normpath(f"{icd}/../../.."))
        if (prefix / "conda-meta").is_dir():
            self.environment["LD_PRELOAD"] = str(prefix / "lib/libstdc++.so.6")

    def session(self, folder, log):
        return Session(folder, log, self.environment, [], None)
