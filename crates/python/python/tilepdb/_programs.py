"""The entry points `pdb-build` and `pdb-solve`, which behave as the Rust programs do."""

import os
import signal
import sys
from collections.abc import Callable

from . import _native


def _run(program: Callable[[list[str]], int]) -> int:
    # Python's handler only sets a flag that nobody would look at. A program that has work to save
    # installs its own, and one that was started with Ctrl-C ignored never had Python's.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A file opened in the place of a closed standard stream would receive what is printed.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)
    return program(sys.argv)


def pdb_build() -> int:
    """Run `pdb-build` on `sys.argv`, and return its exit status."""
    return _run(_native.pdb_build)


def pdb_solve() -> int:
    """Run `pdb-solve` on `sys.argv`, and return its exit status."""
    return _run(_native.pdb_solve)
