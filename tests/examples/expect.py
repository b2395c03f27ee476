"""Usage: expect.py PATTERN COMMAND...  Passes if an example succeeds on Weft and its output matches PATTERN."""

import re
import subprocess
import sys

# Python for Windows cannot start without standard input, or with streams that are not pipes or consoles.
done = subprocess.run(sys.argv[2:], input="", stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
print(done.stdout)
for pattern in "^Platform: Weft$", "^Result: +all ", sys.argv[1]:
    if not re.search(pattern, done.stdout, re.MULTILINE):
        sys.exit(f"The example's output does not match {pattern!r}")
sys.exit(done.returncode)
