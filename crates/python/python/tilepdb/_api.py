"""The public names that the package loads on first use."""

from ._compare import compare
from ._instances import Instances, read_instances
from ._moves import apply_moves, neighbours
from ._random import random_boards
from ._records import Estimate, Forecast, Grade, Iteration, Solution
from ._solver import Solver

__all__ = [
    "Estimate",
    "Forecast",
    "Grade",
    "Instances",
    "Iteration",
    "Solution",
    "Solver",
    "apply_moves",
    "compare",
    "neighbours",
    "random_boards",
    "read_instances",
]

# Pickles name a class by its module, and must outlive the layout of the private ones.
for _name in __all__:
    globals()[_name].__module__ = "tilepdb"
