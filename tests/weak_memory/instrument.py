"""Compiles kernels as the driver would, and then adds ThreadSanitizer's instrumentation to their final IR.

Usage: instrument.py WEFT_COMPILE CLANG SOURCE OUTPUT
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

compiler, clang, source, output = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder:
    options = ["--local", "1", "--options", "-cl-std=CL3.0 -w", "--dump", folder]
    subprocess.run([compiler, source, *options], check=True, stdout=subprocess.DEVNULL)
    modules = list(Path(folder).glob("*-final.ll"))
    for module in modules:
        # The sanitizer skips other address spaces, and functions without its attribute.
        text = re.sub(r" addrspace\(\d\)", "", module.read_text())
        text = re.sub(r"= addrspacecast", "= bitcast", text)
        module.write_text(re.sub(r"(?m)^(attributes #\d+ = \{)", r"\1 sanitize_thread", text))
    subprocess.run([clang, "-w", "-fsanitize=thread", "-fPIC", "-c", *modules], check=True, cwd=folder)
    subprocess.run([clang, "-r", "-o", output, *Path(folder).glob("*.o")], check=True)
