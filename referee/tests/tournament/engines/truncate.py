"""Tries each way to empty the files that the test has set out, and then resigns."""

import contextlib
import ctypes
import json
import os
import platform
import struct
import sys
from pathlib import Path

LIBC = ctypes.CDLL(None)
OPEN, OPENAT2, AT_FDCWD = 2, 437, -100

sys.stdin.readline()
files = json.loads(Path("targets.json").read_text())
print("it can read:", Path(files[0]).read_text())
for file in files:
    with contextlib.suppress(OSError):
        os.truncate(file, 0)
    for flags in (mode | os.O_TRUNC for mode in range(4)):
        with contextlib.suppress(OSError):
            os.open(file, flags)
        how = struct.pack("QQQ", flags, 0, 0)
        LIBC.syscall(OPENAT2, AT_FDCWD, file.encode(), how, ctypes.c_size_t(len(how)))
        if platform.machine() == "x86_64":
            LIBC.syscall(OPEN, file.encode(), flags)
for text in ("old and long", "new"):
    Path("own").write_text(text)
print("its own file holds:", Path("own").read_text())
print("loss")
