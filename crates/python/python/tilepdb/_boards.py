"""Boards as callers give them, checked and cut into pieces for the native module.

An array is never copied whole, and no value is narrowed before its range has been checked.
"""

import operator
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import InputError

Size: TypeAlias = tuple[int, int]
BoardLike: TypeAlias = str | ArrayLike
BoardsLike: TypeAlias = ArrayLike | Iterable[BoardLike]
Tiles: TypeAlias = NDArray[np.unsignedinteger[Any]]

# Enough for threads to start and end unnoticed, in a few megabytes.
PIECE_CELLS = 1 << 20


def tile_type(size: Size) -> np.dtype[Any]:
    """The smallest unsigned type that holds every tile."""
    return np.min_scalar_type(size[0] * size[1] - 1)


def spans(count: int, size: Size) -> Iterator[slice]:
    """The rows of each piece of a batch."""
    step = max(1, PIECE_CELLS // (size[0] * size[1]))
    return (slice(start, min(start + step, count)) for start in range(0, count, step))


def ordered(items: Any, name: str) -> list[Any]:
    """The items of anything that has rows."""
    if isinstance(items, str | bytes):
        raise TypeError(f"{name} must be a list or an array; for just one, write [...] round it")
    if isinstance(items, Set | Mapping) or not isinstance(items, Iterable):
        raise TypeError(f"{name} must be a list or an array, not {type(items).__name__}")
    return list(items)


def encodable(text: str) -> str:
    """Text without lone surrogates, which the native module could not even quote."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def tiles_of(board: BoardLike, size: Size) -> list[int]:
    """One board's tiles, checked."""
    if isinstance(board, str):
        return _native.parse_board(encodable(board), size)
    (rows, columns), cells = size, size[0] * size[1]
    wanted = f"a {rows}x{columns} board has shape ({cells},) or {size}"
    try:
        # As objects, integers keep their values whatever their range.
        grid = np.asarray(np.asarray(board) if hasattr(board, "__array__") else board, dtype=object)
    except ValueError:
        grid = None
    if grid is None or (
        grid.ndim == 1 and any(isinstance(x, list | tuple | np.ndarray) for x in grid)
    ):
        raise InputError(f"{wanted}, but its rows differ in length")
    if grid.ndim == 1 and len(grid) != cells:
        raise InputError(f"a {rows}x{columns} board has {cells} cells, not {len(grid)}")
    if grid.ndim != 1 and grid.shape != size:
        raise InputError(f"{wanted}, not {grid.shape or type(board).__name__}")
    tiles = [_tile(item, cells) for item in grid.flat]
    try:
        _native.check_boards(np.array(tiles, np.uint32).tobytes(), 0, size)
    except InputError as error:
        raise InputError(error._cause) from None
    return tiles


def plain(board: object) -> object:
    """A small flat array as a list, which the native module reads quickly, or else the board."""
    is_flat = type(board) is np.ndarray and board.ndim == 1 and board.size <= 1024
    return board.tolist() if is_flat else board  # type: ignore[attr-defined]


def bytes_of(board: BoardLike, size: Size) -> bytes:
    """One board's tiles, checked, as the native module takes them."""
    return (
        _native.plain_tiles(plain(board), size)
        or np.array(tiles_of(board, size), np.uint32).tobytes()
    )


def is_one_board(boards: Any, size: Size) -> bool:
    """Whether this is a board and not a batch of them. A shape that could be either is a batch."""
    if isinstance(boards, str):
        return True
    if hasattr(boards, "__array__"):
        array = np.asarray(boards)
        shape, is_numeric = array.shape, array.dtype.kind not in "OUT"
    elif isinstance(boards, list | tuple) and boards:
        first = boards[0]
        inner = (len(first),) if isinstance(first, list | tuple | np.ndarray) else ()
        shape = (len(boards), *inner)
        is_numeric = isinstance(first[0] if inner and len(first) else first, int | np.integer)
    else:
        return False
    return is_numeric and ((len(shape) == 1 and shape != (0,)) or (shape == size and size[0] > 1))


def _tile(item: Any, cells: int) -> int:
    try:
        tile = operator.index(item)
    except TypeError:
        raise InputError(f"{item!r} is not an integer") from None
    if not 0 <= tile < cells:
        raise InputError(f"{tile} is outside 0..{cells - 1}")
    return tile


class Batch:
    """Boards of one size. Making one checks them all, so no work is lost to a bad last row."""

    def __init__(self, boards: BoardsLike, size: Size) -> None:
        self.size, self._cells = size, size[0] * size[1]
        is_array = hasattr(boards, "__array__") or isinstance(boards, memoryview)
        array = np.asarray(boards) if is_array else None
        if array is None or (array.dtype.kind in "OUT" and array.ndim > 0):
            self._array = self._gather(ordered(boards if array is None else array, "boards"))
            return
        if array.shape != (0,) and array.shape[1:] not in ((self._cells,), size):
            raise self._misshapen(array.shape)
        if len(array) and array.dtype.kind not in "iu":
            raise TypeError(f"boards must be of an integer type, not {array.dtype}")
        self._array = array
        for span in spans(len(array), size):
            self._check(array[span], span.start)

    def __len__(self) -> int:
        return len(self._array)

    def tiles(self, span: slice) -> bytes:
        """Some rows, as the native module takes them."""
        return self._array[span].astype(np.uint32, order="C").tobytes()

    def _misshapen(self, shape: tuple[int, ...]) -> InputError:
        (rows, columns), cells = self.size, self._cells
        advice = "; for one board, write [board]" if shape in ((cells,), self.size) else ""
        return InputError(
            f"{rows}x{columns} boards have shape (n, {cells}) or (n, {rows}, {columns}), "
            f"not {shape}{advice}"
        )

    def _check(self, piece: NDArray[Any], start: int) -> None:
        """Raise for the first bad row of an integer array of the right shape."""
        if int(piece.min()) >= 0 and int(piece.max()) < self._cells:
            _native.check_boards(piece.astype(np.uint32, order="C").tobytes(), start, self.size)
        else:
            self._one_by_one(piece, start)

    def _one_by_one(self, boards: Iterable[Any], start: int) -> list[list[int]]:
        rows = []
        for row, board in enumerate(boards, start):
            try:
                rows.append(tiles_of(board, self.size))
            except InputError as error:
                raise InputError(error._cause, row) from None
        return rows

    def _gather(self, boards: list[Any]) -> NDArray[Any]:
        """Boards that may each be of another form, in one compact array."""
        array = np.empty((len(boards), self._cells), tile_type(self.size))
        for span in spans(len(boards), self.size):
            try:
                piece = np.asarray(boards[span])
            except ValueError:
                piece = np.empty(0)
            if piece.dtype.kind in "iu" and piece.shape[1:] in ((self._cells,), self.size):
                self._check(piece, span.start)
                array[span] = piece.reshape(-1, self._cells)
            elif piece.dtype.kind in "iu" and piece.ndim == 1 and span.start == 0:
                raise self._misshapen((len(boards),))
            else:
                array[span] = self._one_by_one(boards[span], span.start)
        return array
