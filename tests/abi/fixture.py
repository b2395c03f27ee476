"""Describes the build for the ABI and SDK tests. CMake writes the description to the file that WEFT_ABI names."""

import json
import os
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

BUILD = SimpleNamespace(**json.loads(Path(os.environ["WEFT_ABI"]).read_text()))
SOURCE = Path(__file__).resolve().parents[2]
SDK = Path(BUILD.folder) / "sdk"
DROP_IN = SDK / ("bin/OpenCL.dll" if BUILD.windows else "lib/libOpenCL.so.1")

ENTRY_POINTS = [
    SimpleNamespace(name=name, version=version, exported=exported)
    for name, version, exported in re.findall(
        r"^ENTRY_POINT\((\w+), *([\d.]+), *\d+, *(\w+)\)", (SOURCE / "lib/opencl/entry_points.def").read_text(), re.M
    )
]


def run(*command, **options):
    """Returns the output of a command that must succeed."""
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", check=False, **options
    )
    assert done.returncode == 0, f"{command} ended with {done.returncode}:\n{done.stdout}"
    return done.stdout


def llvm(tool, *arguments, **options):
    return run(Path(BUILD.llvm_programs) / tool, *arguments, **options)
