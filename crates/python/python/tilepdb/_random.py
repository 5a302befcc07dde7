"""Seeded random boards."""

import logging

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._boards import BoardLike, Tiles, tile_type
from ._errors import SettingsError
from ._progress import Progress, Tick, each_piece
from ._records import Metric
from ._settings import PathLike, SizeLike, checked, whole

# Ctrl-C is seen only between walks.
LONGEST_WALK = 10_000_000
# What one search may cost where the caller sets no limit: a hopeless distance must end.
NODE_LIMIT = 1_000_000_000


def random_boards(
    n: int,
    size: SizeLike = (4, 4),
    goal: BoardLike = "last",
    seed: int | None = None,
    walk: int | None = None,
    distance: ArrayLike | None = None,
    *,
    metric: Metric = "single-tile",
    tables: PathLike | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    node_limit: int | None = None,
    progress: Progress = False,
) -> Tiles:
    """Make `n` boards that can reach `goal`. A seed gives those of `pdb-solve generate`.

    They are uniform unless `walk` or `distance` is given. Each is drawn by itself, so a longer
    list begins with the shorter one, and two may be equal.

    Args:
        n: How many.
        size: Rows and columns, as for `Solver`.
        goal: As for `Solver`.
        seed: From 0 to 2**64 - 1; by default a fresh one, which the logger "tilepdb" reports at the
            level INFO. One seed follows the same walks for every `distance`.
        walk: End a random walk of so many moves from the goal, which never undoes its last move.
        distance: Make boards whose shortest solutions have exactly so many moves: one number, or
            one for each board. On up to ten cells they are uniform over all such boards. On more
            they end a walk that steps away from the goal wherever it can, which needs searches and
            is not uniform: on 4x4 at 55 moves their mean Manhattan distance is 35.5, against 38.6.
        metric: That of `distance`, as for `Solver`.
        tables: For those searches, as for `Solver`.
        threads: As for `Solver`.
        time_limit: Seconds for each of those searches.
        node_limit: Nodes for each of them; 1e9 if neither limit is given.
        progress: As for `Solver.distances`.

    Returns:
        An array of shape (n, cells), of the smallest unsigned type that holds every tile.

    Raises:
        SettingsError: An argument is not valid, or no board was found at `distance`.
    """
    if walk is not None and distance is not None:
        raise SettingsError("give walk or distance, not both")
    if time_limit is None and node_limit is None:
        node_limit = NODE_LIMIT
    settings = checked(
        size,
        goal,
        metric=metric,
        tables=tables,
        threads=threads,
        time_limit=time_limit,
        node_limit=node_limit,
    )
    if seed is None:
        seed = _native.Random.fresh_seed()
        logging.getLogger("tilepdb").info("seed=%d gives these boards again", seed)
    random = _native.Random(
        settings.open(),
        whole("seed", seed),
        None if walk is None else whole("walk", walk, 0, LONGEST_WALK),
    )
    cells = settings.size[0] * settings.size[1]
    boards = np.empty((whole("n", n), cells), tile_type(settings.size))

    distances = [] if distance is None else _distances(distance, len(boards))

    def draw(span: slice, tick: Tick | None) -> None:
        tiles = random.draw(span.start, span.stop - span.start, distances[span], tick)
        boards[span] = np.frombuffer(tiles, np.uint32).reshape(-1, cells)

    each_piece(len(boards), settings.size, progress, draw)
    return boards


def _distances(distance: ArrayLike, count: int) -> list[int]:
    """One distance for each board, checked."""
    given = np.asarray(distance, dtype=object)
    if given.shape not in ((), (count,)):
        raise SettingsError(
            f"distance must be one number or have shape ({count},), not {given.shape}"
        )
    checked_ones = [whole("distance", item, 0, 2**32 - 1) for item in given.flat]
    return checked_ones if given.ndim else checked_ones * count
