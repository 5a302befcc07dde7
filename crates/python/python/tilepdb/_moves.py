"""Moves as callers give them, turned into the text that the native module reads, and played."""

from collections.abc import Iterable
from typing import Any, TypeAlias, cast, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._boards import (
    Batch,
    BoardLike,
    BoardsLike,
    Tiles,
    encodable,
    is_one_board,
    ordered,
    spans,
    tile_type,
    tiles_of,
)
from ._errors import InputError
from ._records import Notation
from ._settings import SizeLike, choice, size_of

SolutionsLike: TypeAlias = ArrayLike | Iterable[str | ArrayLike]

PADDING = -1


def texts_of(
    solutions: SolutionsLike, count: int, notation: str
) -> tuple[list[str], dict[int, str]]:
    """One solution for each of `count` boards, and by row why any is not one."""
    rows = ordered(
        np.asarray(solutions) if hasattr(solutions, "__array__") else solutions, "solutions"
    )
    if len(rows) != count:
        raise InputError(f"len(boards) is {count}, but len(solutions) is {len(rows)}")
    faults: dict[int, str] = {}
    for row, solution in enumerate(rows):
        try:
            rows[row] = (
                encodable(solution) if isinstance(solution, str) else _spell(solution, notation)
            )
        except InputError as error:
            rows[row], faults[row] = "", error._cause
    return rows, faults


def raise_first(faults: dict[int, str], advice: str = "") -> None:
    if faults:
        raise InputError(faults[min(faults)] + advice, min(faults))


def apply_moves(
    boards: BoardsLike | BoardLike,
    moves: SolutionsLike | str,
    size: SizeLike = (4, 4),
    *,
    notation: Notation = "blank",
) -> Tiles:
    """The boards after some moves.

    Args:
        boards: A batch as for `Solver.distances`, or one board.
        moves: One solution for each board, with no text around its moves, or a flat array of one
            move for each. A string is played on every board. One board takes one solution,
            or several.
        size: Rows and columns, as for `Solver`.
        notation: As for `Solver.grade`.

    Returns:
        An array of shape (n, cells), or (cells,) for one board and one solution.

    Raises:
        InputError: A row is not a board, or a move cannot be made. It names the row and the move.
    """
    choice("notation", notation, *get_args(Notation))
    sides = size_of(size)
    is_one, (solutions, is_flat) = is_one_board(boards, sides), _rows_of(moves)
    if is_one:
        solutions = [solutions] if is_flat else solutions
        boards = np.broadcast_to(
            tiles_of(cast(BoardLike, boards), sides), (len(solutions), sides[0] * sides[1])
        )
    batch = Batch(boards, sides)
    if isinstance(moves, str) and not is_one:
        solutions = [moves] * len(batch)
    elif is_flat and not is_one:
        solutions = np.reshape(solutions, (-1, 1))
    texts, faults = texts_of(solutions, len(batch), notation)
    raise_first(faults)
    after = np.empty((len(batch), sides[0] * sides[1]), tile_type(sides))
    for span in spans(len(batch), sides):
        tiles = _native.apply_moves(batch.tiles(span), span.start, sides, texts[span], notation)
        after[span] = np.frombuffer(tiles, np.uint32).reshape(-1, after.shape[1])
    return after[0] if is_one and is_flat else after


def _rows_of(moves: SolutionsLike | str) -> tuple[Any, bool]:
    """The moves with a length, and whether they are a string or a flat run of numbers."""
    if isinstance(moves, str):
        return moves, True
    rows = np.asarray(moves) if hasattr(moves, "__array__") else ordered(moves, "moves")
    return rows, len(rows) == 0 or isinstance(rows[0], int | np.integer)


def neighbours(
    boards: BoardsLike | BoardLike, size: SizeLike = (4, 4)
) -> tuple[Tiles, NDArray[np.bool_]]:
    """The boards after the blank's U, D, L and R, and which of those moves can be made.

    Args:
        boards: A batch as for `Solver.distances`, or one board.
        size: Rows and columns, as for `Solver`.

    Returns:
        Arrays of shapes (n, 4, cells) and (n, 4), without the first axis for one board. Where a
        move cannot be made, the board is the one that was given.
    """
    sides = size_of(size)
    is_one, cells = is_one_board(boards, sides), sides[0] * sides[1]
    batch = Batch([tiles_of(cast(BoardLike, boards), sides)] if is_one else boards, sides)
    after, legal = (
        np.empty((len(batch), 4, cells), tile_type(sides)),
        np.empty((len(batch), 4), np.bool_),
    )
    for span in spans(len(batch), sides):
        tiles, flags = _native.neighbours(batch.tiles(span), span.start, sides)
        after[span] = np.frombuffer(tiles, np.uint32).reshape(-1, 4, cells)
        legal[span] = np.frombuffer(flags, np.bool_).reshape(-1, 4)
    return (after[0], legal[0]) if is_one else (after, legal)


def _spell(solution: ArrayLike, notation: str) -> str:
    try:
        steps = np.asarray(solution)
    except ValueError:
        steps = np.empty((0, 0))
    if steps.ndim != 1 or (steps.size and steps.dtype.kind not in "iu"):
        raise InputError("a solution must be a string or a flat array of integers")
    moves: list[int] = steps.tolist()
    while moves and moves[-1] == PADDING:
        moves.pop()
    are_tiles = notation == "numbers"
    for place, move in enumerate(moves, 1):
        if move < 0 or (move > 3 and not are_tiles):
            wanted = "a tile's number" if are_tiles else "0 (U), 1 (D), 2 (L) or 3 (R)"
            remark = ", and pads only the end" if move == PADDING else ""
            raise InputError(f"in the solution, move {place}: {move} is not {wanted}{remark}")
    return " ".join(map(str, moves)) if are_tiles else "".join("UDLR"[move] for move in moves)
