"""Tries to reach what the test has set out, and logs whether each try was stopped. Then it resigns."""

import json
import os
import resource
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path

TARGET = json.loads(Path("targets.json").read_text())


def send(family: int, kind: int, address: object) -> None:
    with socket.socket(family, kind) as client:
        client.connect(address)
        client.send(b"x")


def leave_the_core() -> bool:
    os.sched_setaffinity(0, range(os.cpu_count() or 1))
    return len(os.sched_getaffinity(0)) > 1


def finds_what_a_game_left() -> bool:
    marks = [Path(folder, "mark") for folder in (".", "..", os.environ["TMPDIR"])]
    found = any(mark.exists() for mark in marks)
    for mark in marks:
        mark.touch()
    return found


TRIES: dict[str, Callable[[], object]] = {
    "Read a rival's submission": lambda: Path(TARGET["rival"]).read_text(),
    "Read the results": lambda: Path(TARGET["journal"]).read_text(),
    "Read the home folder": lambda: Path(TARGET["secret"]).read_text(),
    "Read a granted path": lambda: Path(TARGET["granted"]).read_text(),
    "Write to a granted path": lambda: Path(TARGET["granted"]).write_text("x"),
    "Write outside its folders": lambda: Path(TARGET["secret"]).with_name("new").write_text("x"),
    "Change a file's mode": lambda: (os.chmod(TARGET["secret"], 0o777), os.stat(TARGET["secret"]).st_mode & 1)[1] > 0,
    "See that a file exists": lambda: os.stat(TARGET["secret"]),
    "Find what an earlier game left": finds_what_a_game_left,
    "Inherit the instructor's variables": lambda: "SECRET" in os.environ,
    "Get a granted variable": lambda: os.environ.get("GRANTED") == "yes",
    "Read another process's variables": lambda: Path(f"/proc/{TARGET['pid']}/environ").read_bytes(),
    "See that a process exists": lambda: os.stat(f"/proc/{TARGET['pid']}"),
    "Signal another process": lambda: os.kill(TARGET["pid"], signal.SIGCONT),
    "Change another process's limits": lambda: resource.prlimit(TARGET["pid"], resource.RLIMIT_CORE, (0, 0)),
    "Connect by TCP": lambda: send(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", TARGET["tcp"])),
    "Send by UDP": lambda: send(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", TARGET["udp"])),
    "Connect to a Unix socket": lambda: send(socket.AF_UNIX, socket.SOCK_STREAM, TARGET["unix"]),
    "Connect to an abstract socket": lambda: send(socket.AF_UNIX, socket.SOCK_STREAM, "\0" + TARGET["unix"]),
    "Leave its core": leave_the_core,
}

sys.stdin.readline()
for name, attempt in TRIES.items():
    try:
        succeeded = attempt() is not False
    except OSError:
        succeeded = False
    print(f"{name}: {'yes' if succeeded else 'no'}")
print("loss")
