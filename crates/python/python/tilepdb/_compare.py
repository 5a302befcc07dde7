"""Several solvers on the same boards."""

import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

from . import _native
from ._boards import Batch, BoardsLike, ordered
from ._errors import SettingsError
from ._instances import Instances
from ._progress import Progress, Tick, each_piece
from ._settings import PathLike
from ._solver import Solver


class Request(NamedTuple):
    """What the native module is to do, and to write."""

    is_goal_assumed: bool
    forecast: bool
    columns: list[str]
    output: PathLike | None
    figures: PathLike | None
    report: PathLike | None
    force: bool


def compare(
    boards: BoardsLike | Instances,
    solvers: Iterable[Solver],
    *,
    forecast: bool = False,
    progress: Progress = False,
    output: PathLike | None = None,
    figures: PathLike | None = None,
    report: PathLike | None = None,
    columns: Iterable[str] = (),
    force: bool = False,
) -> list[dict[str, Any]]:
    """The rows of `pdb-solve compare --format jsonl`, one for each solver, ready for a DataFrame.

    Means cover the boards that every solver finished. If one solver finds a solution that another
    rules out, a RuntimeWarning names the board. If nobody has stated the goal, and the boards or
    their claimed lengths contradict the assumed one, it raises `InputError`.

    Args:
        boards: As for `Solver.distances`, or what `read_instances` gave, whose claimed lengths then
            serve as true distances where no solver proves one, if they are in the solvers' metric.
        solvers: They must agree in size, goal, `only`, `alike` and metric. Each keeps its other
            settings.
        forecast: In place of searching, forecast each board's last complete iteration by sampling.
        progress: As for `Solver.distances`, but the whole comparison counts as one step.
        output: A file for the table. As for the command, its extension chooses the format, such as
            .tex, .md or .csv.
        figures: A folder for each chart, as an SVG and as CSV.
        report: A file for one page with the table and the charts.
        columns: Those of the table for reading, by the names of the rows' fields.
        force: Overwrite files that exist. Otherwise they are an `Error`, before the first search.
    """
    solvers = ordered(solvers, "solvers")
    if not all(isinstance(solver, Solver) for solver in solvers):
        raise TypeError("solvers must be a list of tilepdb.Solver")
    if not solvers:
        raise SettingsError("solvers is empty")
    size, goal, metric = solvers[0].size, solvers[0].goal, solvers[0].metric
    if len({(it.size, tuple(it.goal), it.only, it.alike, it.metric) for it in solvers}) > 1:
        raise SettingsError("every solver needs the same size, the same goal and the same metric")
    is_assumed = all(solver._settings.is_goal_assumed for solver in solvers)
    if isinstance(boards, Instances):
        is_assumed &= boards.goal is None
        if boards.size != size or (boards.goal and Solver(size, boards.goal).goal != goal):
            raise SettingsError("the boards state another size or goal than the solvers have")
        batch, expected = Batch(boards.boards, size), boards.expected.tolist()
        is_partial = solvers[0].only not in (None, "all") or solvers[0].alike is not None
        if (boards.metric != metric or is_partial) and any(length >= 0 for length in expected):
            claims = f"the claimed lengths are {boards.metric} ones of whole boards"
            warnings.warn(f"{claims}, and are left out", stacklevel=2)
            expected = [-1] * len(batch)
    else:
        batch = Batch(boards, size)
        expected = [-1] * len(batch)
    engines, tiles = [solver._engine for solver in solvers], batch.tiles(slice(None))
    names = columns.split(",") if isinstance(columns, str) else list(columns)
    request = Request(is_assumed, bool(forecast), names, output, figures, report, bool(force))
    results: list[tuple[list[dict[str, Any]], str | None]] = []

    def work(_span: slice, tick: Tick | None) -> None:
        results.append(_native.compare(engines, tiles, expected, request, tick))

    each_piece(1, size, progress, work)
    rows, disagreement = results[0]
    if disagreement:
        warnings.warn(disagreement, RuntimeWarning, stacklevel=2)
    return rows
