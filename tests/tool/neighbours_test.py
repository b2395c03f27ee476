"""Weft works in a process that also has PoCL, Mesa's OpenCL and another LLVM, in either load order."""

import json
import subprocess
import sys
import sysconfig
import unittest

from fixture import DRIVER, UNPACKED, ToolTest

APPLICATION = """
import ctypes, json, sys
import numpy as np, pyopencl as cl

def square(platform):
    queue = cl.CommandQueue(cl.Context(platform.get_devices()[:1]))
    program = cl.Program(queue.context, "kernel void k(global int* x) { x[get_global_id(0)] *= x[get_global_id(0)]; }")
    numbers = np.arange(4, dtype=np.int32)
    buffer = cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numbers)
    program.build().k(queue, (4,), None, buffer)
    cl.enqueue_copy(queue, numbers, buffer)
    return numbers.tolist()

libraries = [ctypes.CDLL(name) for name in json.loads(sys.argv[1])]
platforms = {platform.name: platform for platform in cl.get_platforms()}
results = {name: square(platforms[name]) for name in sys.argv[2:]}
maps = {line.split()[-1] for line in open("/proc/self/maps") if "libLLVM" in line}
print(json.dumps({"platforms": list(platforms), "results": results, "llvms": len(maps)}))
"""
POCL = "Portable Computing Language"


class Neighbours(ToolTest):
    def test_either_load_order(self):
        others = sorted((UNPACKED / "etc/OpenCL/vendors").glob("*.icd"))
        self.assertTrue(others, "scripts/test unpacks the other platforms")
        self.environment["LD_LIBRARY_PATH"] = str(UNPACKED / "usr/lib" / sysconfig.get_config_var("MULTIARCH"))
        for file in others:
            self.write(file.name, file.read_text())
        self.write("weft.icd", f"{DRIVER}\n")
        self.environment |= {"OCL_ICD_VENDORS": str(self.folder), "WEFT_CACHE": "0", "XDG_CACHE_HOME": str(self.folder)}
        libraries = [str(DRIVER), *(file.read_text().strip() for file in others), "libLLVM-22.so"]
        for step in 1, -1:
            command = [sys.executable, "-c", APPLICATION, json.dumps(libraries[::step]), *["Weft", POCL][::step]]
            report = json.loads(subprocess.check_output(command, env=self.environment))
            self.assertEqual(report["results"], {"Weft": [0, 1, 4, 9], POCL: [0, 1, 4, 9]})
            self.assertTrue({"Clover", "rusticl"} & set(report["platforms"]))
            self.assertGreaterEqual(report["llvms"], 2)


if __name__ == "__main__":
    unittest.main()
