"""Solutions as callers give them, turned into the text that the native module grades."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._boards import Batch, encodable, ordered, spans
from ._errors import InputError

SolutionsLike: TypeAlias = ArrayLike | Iterable[str | ArrayLike]

PADDING = -1


def texts_of(solutions: SolutionsLike, batch: Batch, notation: str) -> list[str]:
    """One solution for each board of `batch`, all checked."""
    rows = ordered(
        np.asarray(solutions) if hasattr(solutions, "__array__") else solutions, "solutions"
    )
    if len(rows) != len(batch):
        raise InputError(f"len(boards) is {len(batch)}, but len(solutions) is {len(rows)}")
    for row, solution in enumerate(rows):
        is_text = isinstance(solution, str)
        rows[row] = encodable(solution) if is_text else _spell(solution, notation, row)
    for span in spans(len(rows), batch.size):
        _native.check_solutions(rows[span], span.start)
    return rows


def _spell(solution: ArrayLike, notation: str, row: int) -> str:
    try:
        steps = np.asarray(solution)
    except ValueError:
        steps = np.empty((0, 0))
    if steps.ndim != 1 or (steps.size and steps.dtype.kind not in "iu"):
        raise InputError("a solution must be a string or a flat array of integers", row)
    moves: list[int] = steps.tolist()
    while moves and moves[-1] == PADDING:
        moves.pop()
    are_tiles = notation == "numbers"
    for place, move in enumerate(moves, 1):
        if move < 0 or (move > 3 and not are_tiles):
            wanted = "a tile's number" if are_tiles else "0 (U), 1 (D), 2 (L) or 3 (R)"
            remark = ", and pads only the end" if move == PADDING else ""
            raise InputError(f"in the solution, move {place}: {move} is not {wanted}{remark}", row)
    return " ".join(map(str, moves)) if are_tiles else "".join("UDLR"[move] for move in moves)
