"""Optimal sliding-tile puzzle solving with additive pattern databases.

>>> import tilepdb
>>> solver = tilepdb.Solver(size=(3, 3))
>>> solver.solve([8, 6, 7, 2, 5, 4, 3, 0, 1]).length
31
>>> solver.distances(tilepdb.random_boards(3, size=(3, 3), distance=20)).tolist()
[20, 20, 20]

A board is the tile on each cell, row by row, with 0 for the blank. A move is the way that the
blank goes: U, D, L, R, or in an array 0, 1, 2, 3.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._errors import Error, HeuristicError, InputError, LimitError, SettingsError, TablesError
from ._native import VERSION

__version__: str = VERSION
__all__ = [
    "Error",
    "Estimate",
    "Forecast",
    "Grade",
    "HeuristicError",
    "InputError",
    "Instances",
    "Iteration",
    "LimitError",
    "SettingsError",
    "Solution",
    "Solver",
    "TablesError",
    "apply_moves",
    "compare",
    "neighbours",
    "random_boards",
    "read_instances",
]

if TYPE_CHECKING:
    from ._api import (
        Estimate,
        Forecast,
        Grade,
        Instances,
        Iteration,
        Solution,
        Solver,
        apply_moves,
        compare,
        neighbours,
        random_boards,
        read_instances,
    )
else:
    # These names come on first use, so that pdb-solve does not wait for NumPy at every start.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module("._api", __name__), name)
        return globals()[name]

    def __dir__():
        return [*__all__, "__version__"]


del VERSION
