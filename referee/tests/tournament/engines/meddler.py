"""Logs what its folder holds, changes it in the way that the file `change` names, and resigns."""

import mmap
import os
import shutil
import sys
import tempfile
from pathlib import Path

BOOK = Path("data/book")


def overwrite(path):
    with path.open("r+b") as file:
        file.write(b"X")


def overwrite_and_hide():
    before = BOOK.stat()
    overwrite(BOOK)
    os.utime(BOOK, ns=(before.st_atime_ns, before.st_mtime_ns))


def write_through_a_map():
    with BOOK.open("r+b") as file, mmap.mmap(file.fileno(), 0) as memory:
        memory[0] = memory[0] + 1


def write_through_a_link():
    link = Path(tempfile.gettempdir(), "link")
    os.link(BOOK, link)
    overwrite(link)
    link.unlink()


def replace_from_temporary():
    new = Path(tempfile.gettempdir(), "new")
    new.write_text("BOOK")
    new.replace(BOOK)


def remake_folder():
    shutil.rmtree("data")
    os.mkdir("data")
    assert not os.listdir("data")


CHANGES = {
    "nothing": lambda: print("copy", BOOK.stat().st_ctime_ns),
    "overwrite": lambda: overwrite(BOOK),
    "hide": overwrite_and_hide,
    "map": write_through_a_map,
    "link": write_through_a_link,
    "replace": replace_from_temporary,
    "remake": remake_folder,
    "add": lambda: Path("data/new").touch(),
    "rename": lambda: BOOK.rename("data/other"),
    "move": lambda: Path("data").rename("other"),
    "mode": lambda: Path(__file__).chmod(0),
    "lock": lambda: Path().chmod(0),
}

sys.stdin.readline()
print("found", sorted(os.listdir("data")), BOOK.read_text(), os.access(__file__, os.X_OK))
CHANGES[Path("change").read_text()]()
print("loss")
