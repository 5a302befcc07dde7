"""Seeded random boards."""

import logging

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._boards import Batch, BoardLike, BoardsLike, Tiles, tile_type
from ._errors import SettingsError
from ._instances import Instances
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
    distinct: bool = False,
    exclude: BoardsLike | Instances | None = None,
    unsolvable: bool = False,
    metric: Metric = "single-tile",
    tables: PathLike | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    node_limit: int | None = None,
    progress: Progress = False,
) -> Tiles:
    """Make `n` random boards for `goal`. A seed gives those of `pdb-solve generate`.

    They are uniform over the solvable boards unless `walk`, `distance` or `unsolvable` is given.
    By default each is drawn by itself, so a longer list begins with the shorter one, and two may
    be equal.

    Args:
        n: How many.
        size: Rows and columns, as for `Solver`.
        goal: As for `Solver`.
        seed: From 0 to 2**64 - 1; by default a fresh one, which the logger "tilepdb" reports at the
            level INFO. One seed follows the same walks for every `distance`.
        walk: End a random walk of so many moves from the goal, which never undoes its last move.
        distance: Make boards whose shortest solutions have exactly so many moves: one number, one
            for each board, or a `range` to spread them evenly over. On up to ten cells they are
            uniform over all such boards. On more they end a walk that steps away from the goal
            wherever it can, which needs searches and is not uniform: on 4x4 at 55 moves their mean
            Manhattan distance is 35.5, against 38.6.
        distinct: Make no board twice. In a range, a distance with few boards gives all that it has,
            and the others make up for it.
        exclude: Make no board twice, and none of these.
        unsolvable: Make boards that cannot reach the goal.
        metric: That of `distance`, as for `Solver`.
        tables: For those searches, as for `Solver`.
        threads: As for `Solver`.
        time_limit: Seconds for each of those searches.
        node_limit: Nodes for each of them; 1e9 if neither limit is given.
        progress: As for `Solver.distances`.

    Returns:
        An array of shape (n, cells), of the smallest unsigned type that holds every tile.

    Raises:
        SettingsError: An argument is not valid, no board was found at `distance`, or fewer than
            `n` distinct boards exist.
    """
    if (walk is not None) + (distance is not None) + bool(unsolvable) > 1:
        raise SettingsError("give only one of walk, distance and unsolvable")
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
    cells = settings.size[0] * settings.size[1]
    boards = np.empty((whole("n", n), cells), tile_type(settings.size))
    excluded = b"" if distinct else None
    if exclude is not None:
        given = exclude.boards if isinstance(exclude, Instances) else exclude
        excluded = Batch(given, settings.size).tiles(slice(None))
    ends, distances = (None, []) if distance is None else _distances(distance, len(boards))
    walk = None if walk is None else whole("walk", walk, 0, LONGEST_WALK)
    request = whole("seed", seed), len(boards)
    random = _native.Random(settings.open(), request, (walk, ends, bool(unsolvable)), excluded)

    def draw(span: slice, tick: Tick | None) -> None:
        tiles = random.draw(span.stop - span.start, distances[span], tick)
        boards[span] = np.frombuffer(tiles, np.uint32).reshape(-1, cells)

    each_piece(len(boards), settings.size, progress, draw)
    return boards


def _distances(distance: ArrayLike, count: int) -> tuple[tuple[int, int] | None, list[int]]:
    """The least and the greatest distance, and one for each board if each has its own."""
    is_range = isinstance(distance, range) and distance.step == 1 and len(distance) > 0
    ends = [distance[0], distance[-1]] if isinstance(distance, range) and is_range else distance
    given = np.asarray(ends, dtype=object)
    if not is_range and given.shape not in ((), (count,)):
        raise SettingsError(
            f"distance must be one number, a range, or have shape ({count},), not {given.shape}"
        )
    each = [whole("distance", item, 0, 2**32 - 1) for item in given.flat]
    return (min(each), max(each)) if each else None, [] if is_range or not given.ndim else each
