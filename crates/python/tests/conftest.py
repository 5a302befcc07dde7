import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import tilepdb


@pytest.fixture(scope="session", autouse=True)
def _own_tables(tmp_path_factory):
    """No test, and no process that one starts, touches the user's cache folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TILEPDB_TABLES", str(tmp_path_factory.mktemp("tables")))
        yield


@pytest.fixture(scope="session")
def solver():
    return tilepdb.Solver((3, 3))


@pytest.fixture
def boards():
    return tilepdb.random_boards(50, (3, 3), seed=1)


@pytest.fixture(scope="session")
def programs():
    return Path(sysconfig.get_path("scripts"))


@pytest.fixture(scope="session")
def run(programs):
    """Runs a program of this environment to its end."""

    def run(program, *arguments, status=0, **options):
        # On Windows, Python itself is not in the folder of its scripts.
        command = [sys.executable if program == "python" else programs / program, *arguments]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
        assert done.returncode == status, done.stderr
        return done

    return run
