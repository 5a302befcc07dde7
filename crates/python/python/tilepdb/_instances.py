"""Instance files, through the reader that the command line uses."""

import os
import warnings
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._boards import Size, Tiles, encodable, tile_type
from ._records import Metric
from ._settings import PathLike, SizeLike, size_of


class Readable(Protocol):
    def read(self, size: int, /) -> bytes | str: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class Instances:
    """The boards of a file, and what it says about them.

    Attributes:
        size: Rows and columns.
        goal: The goal that the file states, as a name or a board's text, else None. A solver does
            not know of it unless it is given it.
        boards: Shape (n, cells), of the smallest unsigned type that holds every tile.
        lines: The line on which each board starts, from 1.
        expected: The optimal length that the file claims for each board, or -1 for no claim. A
            length for a partial goal is no claim about the board, and is left out with a warning.
        metric: That of those lengths: the one that the file states, else "single-tile".
    """

    size: Size
    goal: str | None
    boards: Tiles
    lines: NDArray[np.int64] = field(repr=False)
    expected: NDArray[np.int64] = field(repr=False)
    # Joined, because a string for each board would outweigh the boards several times.
    _ids: str = field(repr=False)
    _id_ends: NDArray[np.int64] = field(repr=False)
    metric: Metric = "single-tile"

    @cached_property
    def ids(self) -> list[str]:
        """The file's own id for each board, else its ordinal from 1."""
        return [self._ids[start:end] for start, end in pairwise([0, *self._id_ends.tolist()])]

    def __len__(self) -> int:
        return len(self.boards)


def read_instances(
    file: PathLike | Readable,
    size: SizeLike | None = None,
    *,
    positions: bool = False,
    pairs: bool = False,
) -> Instances:
    """Read an instance file in any layout that `pdb-solve` reads.

    What `pdb-solve` would remark on standard error is a `UserWarning`.

    Args:
        file: A path, or a file that is open for bytes or text.
        size: Rows and columns, for boards that do not show their shape.
        positions: The numbers are the cell of each tile, the blank's first, and not the tile on
            each cell.
        pairs: The boards come in twos: a start, and then its goal.

    Raises:
        InputError: A board is not valid, or differs from the first in size, goal or metric. The
            message names its line.
        OSError: The file cannot be read.
    """
    sides = None if size is None else size_of(size)
    if not isinstance(file, str | os.PathLike) and not hasattr(file, "read"):
        raise TypeError(f"file must be a path or an open file, not {type(file).__name__}")
    with open(file, "rb") if isinstance(file, str | os.PathLike) else nullcontext(file) as source:
        pending = b""

        def read(most: int) -> bytes:
            # Text can grow when it is encoded, so some of it may have to wait.
            nonlocal pending
            data = pending or source.read(most)
            encoded = data.encode(errors="replace") if isinstance(data, str) else bytes(data)
            pending = encoded[most:]
            return encoded[:most]

        name = encodable(str(getattr(source, "name", "") or "the input"))
        contents = _native.read_instances(read, name, sides, bool(positions), bool(pairs))
    for note in contents["notes"]:
        warnings.warn(note, stacklevel=2)
    sides = contents["size"] or sides or (4, 4)
    return Instances(
        size=sides,
        goal=contents["goal"],
        metric=contents["metric"],
        boards=np.frombuffer(contents["tiles"], tile_type(sides)).reshape(-1, sides[0] * sides[1]),
        lines=np.frombuffer(contents["lines"], np.int64),
        expected=np.frombuffer(contents["expected"], np.int64),
        _ids=contents["ids"],
        _id_ends=np.frombuffer(contents["id_ends"], np.int64),
    )
