"""The clients that come from conda-forge: a current PyOpenCL, silx, pyFAI, loopy, OpenMM and DPC++."""

import json
import os
import subprocess
from functools import cache, partial
from pathlib import Path

from platforms import verdict
from suites import run_cases, run_pytest

HERE = Path(__file__).parent
PROGRAMS = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "weft-programs"
PACKAGES = {
    "science": ["python=3.13", "pytest", "mako", "pyopencl", "loopy", "silx-base", "pyfai-base", "openmm"],
    "dpcpp": ["dpcpp_impl_linux-64"],
}
SETTINGS = {"PYTHONPATH": str(HERE), "PYOPENCL_CTX": "0", "PYFAI_LOW_MEM": "True"}
SYCL_OUTPUT = {"output": ["printf 6 text 2.50", "stream 5 1.5"], "failed_assertion": ["Assertion `in[i] != 37` failed"]}


@cache
def installed(name):
    prefix = PROGRAMS / name
    if not (prefix / "conda-meta").is_dir():
        subprocess.run(["micromamba", "create", "-yq", "-p", prefix, "-c", "conda-forge", *PACKAGES[name]], check=True)
    return prefix


def python():
    return installed("science") / "bin/python"


def pytest_parts(folder, options=""):
    run = partial(run_pytest, python(), PYTEST_ADDOPTS=options, **SETTINGS)
    files = sorted(folder.rglob("test_*.py"))
    return {"_".join(file.relative_to(folder).with_suffix("").parts): partial(run, file) for file in files}


def module_folder(name):
    return next(installed("science").glob(f"lib/python3.*/site-packages/{name}"))


def pyopencl():
    """The package holds its tests, but does not install them."""
    record = json.loads(next(installed("science").glob("conda-meta/pyopencl-*.json")).read_text())
    return pytest_parts(Path(record["extracted_package_dir"]) / "info/test/test")


def silx():
    parts = pytest_parts(module_folder("silx/opencl"), "-p offline --confcutdir=/ --low-mem")
    del parts["test_test_processing"]  # It runs no kernel.
    return parts


def pyfai():
    return pytest_parts(module_folder("pyFAI/opencl"))


def loopy():
    return {"all": partial(run_cases, [python(), HERE / "loopy_client.py"], **SETTINGS)}


def openmm():
    client = [python(), HERE / "openmm_client.py"]
    return {kind: partial(run_cases, [*client, kind], **SETTINGS) for kind in ("single", "mixed", "double")}


def run_sycl(source, session):
    libraries = installed("dpcpp") / "lib"
    compiler = [installed("dpcpp") / "bin/icpx", "-fsycl", "-std=c++20", "-fp-model=precise", "--gcc-toolchain=/usr"]
    program = session.build(source, *compiler, "-O2", f"-L{libraries}", f"-Wl,-rpath,{libraries}")
    # Without this list, DPC++ ignores the platforms that it does not know.
    succeeded, output = session.run(program, SYCL_DEVICE_ALLOWLIST="DeviceType:cpu")
    expected = SYCL_OUTPUT.get(source.stem, [])
    return verdict(source.stem, succeeded and all(line in output for line in expected))


def sycl():
    installed("dpcpp")
    return {source.stem: partial(run_sycl, source) for source in sorted((HERE / "sycl").glob("*.cpp"))}
