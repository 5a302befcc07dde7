"""The examples of the manual and of the docstrings run."""

import doctest
import inspect
import os
import re
from pathlib import Path

import pytest

import tilepdb

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("project", [ROOT, os.getenv("TILEPDB_RELEASED")], ids=["own", "released"])
def test_the_manual(run, tmp_path, project):
    if not project:
        pytest.skip("TILEPDB_RELEASED does not name the folder of the last release")
    page = (Path(project) / "docs" / "python.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert len(blocks) >= 5
    (tmp_path / "page.py").write_text("\n".join(blocks), encoding="utf-8")
    run("python", "-W", "error", "page.py", cwd=tmp_path)


def test_the_packages_docstring():
    failed, attempted = doctest.testmod(tilepdb)
    assert (failed, attempted > 0) == (0, True)


def test_every_public_name_is_documented():
    public = [getattr(tilepdb, name) for name in tilepdb.__all__]
    public += [member for name, member in vars(tilepdb.Solver).items() if name[0] != "_"]
    assert [item for item in public if not inspect.getdoc(item)] == []
