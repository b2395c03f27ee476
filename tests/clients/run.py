"""Runs other people's OpenCL programs, unmodified, on Weft, and counts their tests. docs/clients.md has the results."""

import argparse
import json
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import darktable
import ffmpeg
import forge
import hashcat
import suites
from platforms import BUILD, Peer, Weft

CLIENTS = {
    "pyopencl": suites.pyopencl,
    "clblast": suites.clblast,
    "hashcat": hashcat.parts,
    "opencv": suites.opencv,
    "ffmpeg": ffmpeg.parts,
    "darktable": darktable.parts,
    "viennacl": suites.viennacl,
    "boost": suites.boost,
    "pyopencl-new": forge.pyopencl,
    "silx": forge.silx,
    "pyfai": forge.pyfai,
    "loopy": forge.loopy,
    "openmm": forge.openmm,
    "sycl": forge.sycl,
}
# These fail through faults of the clients, which docs/clients.md describes.
EXCUSED = {
    "clblast": {f"{routine} (failed)" for routine in ("iHAMAX", "HAXPYBATCHED", "HGEMMBATCHED")},
    "pyopencl-new": {"test_wrapper.py::test_get_info[device]", "test_array.py::test_xdg_cache_home[device]"},
}


def run_part(platform, client, name, part, resume):
    """Returns a part's results as (name, verdict, count), where the verdict is "passed", "failed" or "skipped"."""
    record = BUILD / "clients" / platform.name / client / f"{name}.json"
    if resume and record.exists():
        return json.loads(record.read_text())
    record.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, record.with_suffix(".log").open("w") as log:
        session = platform.session(Path(folder), log)
        tests = part(session)
    if session.launches == 0 and any(verdict == "passed" for _, verdict, _ in tests):
        tests.append((f"{name}: ran no kernel on Weft", "failed", 1))
    record.write_text(json.dumps(tests))
    return tests


def run_client(platform, client, options):
    parts = {name: part for name, part in CLIENTS[client]().items() if not options.part or name in options.part}
    with ThreadPoolExecutor(options.jobs) as pool:
        results = pool.map(lambda name: run_part(platform, client, name, parts[name], options.resume), parts)
        tests = [test for result in results for test in result]
    counts = Counter()
    for _, verdict, count in tests:
        counts[verdict] += count
    cells = "".join(f"{counts[verdict]:>9}" for verdict in ("passed", "failed", "skipped"))
    print(f"{client:14}{platform.name:6}{cells}", flush=True)
    return {name: verdict for name, verdict, count in tests if count > 0}


def main():
    parser = argparse.ArgumentParser(prog="scripts/test --clients", description=__doc__)
    parser.add_argument("clients", nargs="*", metavar="CLIENT", help=f"some of: {', '.join(CLIENTS)}")
    parser.add_argument("--part", action="append", help="only this part of a client, such as xgemm. May repeat")
    parser.add_argument("--peer", metavar="NAME=ICD", help="also run on this platform, and ignore shared failures")
    parser.add_argument("--resume", action="store_true", help="reuse the results saved in build/clients")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    if unknown := set(options.clients) - set(CLIENTS):
        parser.error(f"there is no client {unknown.pop()}")

    print(f"{'':20}   passed   failed  skipped", flush=True)
    faults = []
    for client in options.clients or CLIENTS:
        ours = run_client(Weft(), client, options)
        theirs = run_client(Peer(*options.peer.split("=", 1)), client, options) if options.peer else {}
        faults += [
            f"{client}: {name} {ours.get(name, 'did not run')}"
            for name in sorted((ours | theirs).keys() - EXCUSED.get(client, set()))
            if (ours.get(name) == "failed" and theirs.get(name) != "failed")
            or (client != "clblast" and theirs.get(name) == "passed" and ours.get(name) != "passed")
        ]
        if "passed" not in ours.values():
            faults.append(f"{client}: no test passed")
    print(*faults, f"The logs are in {BUILD / 'clients'}", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
