"""The solver. Invariant: its engine is this process's own, and was opened from its settings."""

import logging
import os
from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from functools import lru_cache, partial
from typing import Any, Literal, cast, get_args, overload

import numpy as np
from numpy.typing import NDArray

from ._boards import Batch, BoardLike, BoardsLike, bytes_of, is_one_board, plain, spans, tiles_of
from ._errors import SettingsError
from ._heuristic import HeuristicFunction
from ._moves import SolutionsLike, raise_first, texts_of
from ._native import Engine, unreadable_solutions
from ._progress import Progress, Tick, each_piece
from ._records import Estimate, Grade, Metric, Notation, Solution, estimate_of, solution_of
from ._settings import ASSUMED, PathLike, Settings, SizeLike, checked, choice, whole

OnLimit = Literal["raise", "mark"]
NOTATIONS = get_args(Notation)


@lru_cache(maxsize=2)
def _reopen(settings: Settings, pid: int) -> Engine:
    """A worker is sent the solver anew with each task, and should check its tables only once."""
    return settings.open()


class Solver:
    """Solves boards of one size for one goal.

    Tables are opened when the first board needs them. A solver may be shared between threads. It
    pickles as its settings and works after a fork, and all processes map the same tables.

    Args:
        size: Rows and columns, as (4, 4) or "4x4".
        goal: "last" (1 2 ... 0), "first" (0 1 2 ...), "snail", or any board. If you give none,
            "last" is assumed, and a batch that contradicts it raises `InputError`.
        heuristic: Named as on the command line: "7-8", "manhattan", "tiles=1-4/5-8:classic", ...
            Or a function that takes an int64 array of shape (n, cells) and returns n numbers. It is
            called on any thread, with up to some hundreds of boards.
        tables: Their folder; by default $TILEPDB_TABLES, else tilepdb in the user's cache folder.
        threads: For a batch, a hard board or a build; by default one for each usable core.
        time_limit: The most seconds to search one board.
        node_limit: The most nodes to generate for one board.
        memory_limit: The most bytes that "astar", "bae", "bfs" or a beam may hold; by default 2 GB.
        build_missing: Whether to build a missing table when that takes only seconds.
        algorithm: "ida", "astar" or "bfs". The last two take one board at a time.
        textbook: Run the plain IDA* of the papers, whose node counts never change.
        weight: Accept a solution that is proved at most so many times as long as a shortest one.
        fast: Solve any board of up to 32x32 at once, with no promise of length.
        search: Any search by its name on the command line, such as "beam:width=1000". The four
            arguments above, and the next, are short forms of it.
        anytime: Hold a solution from the start, and shorten it and raise the lower bound until they
            meet. At a limit the status is "solved", with the best solution so far.
        admissible: True declares that the function never overestimates, and only then is a length
            called optimal. Otherwise it may return any real values. Once a search has found the
            declaration wrong, the solver raises for every board, and a copy of it drops the
            declaration.
        metric: What a move costs: "single-tile" (1), "multi-tile" (1 for a slide of several tiles)
            or "heavy" (the tile's number). Every length and estimate is in it.
        only: The tiles that must reach their homes: "row", "fringe", a text such as "1-4,7", or a
            list. The blank may then end anywhere, unless 0 is listed. Every length and estimate is
            for this partial goal.
        alike: Classes of tiles that may end on each other's cells, as "1-4/5-8" or as lists.

    Raises:
        SettingsError: A setting is not valid, or does not suit the size and goal.
    """

    def __init__(
        self,
        size: SizeLike = (4, 4),
        goal: BoardLike = ASSUMED,
        heuristic: str | HeuristicFunction = "auto",
        tables: PathLike | None = None,
        threads: int | None = None,
        *,
        time_limit: float | None = None,
        node_limit: int | None = None,
        memory_limit: int | None = None,
        build_missing: bool = True,
        algorithm: Literal["ida", "astar", "bfs"] = "ida",
        textbook: bool = False,
        weight: float | None = None,
        fast: bool = False,
        search: str | None = None,
        anytime: bool = False,
        admissible: bool | None = None,
        metric: Metric = "single-tile",
        only: str | Iterable[int] | None = None,
        alike: str | Iterable[Iterable[int]] | None = None,
    ) -> None:
        self._settings = checked(
            size,
            goal,
            heuristic=heuristic,
            tables=tables,
            threads=threads,
            time_limit=time_limit,
            node_limit=node_limit,
            memory_limit=memory_limit,
            build_missing=build_missing,
            algorithm=algorithm,
            textbook=textbook,
            weight=weight,
            fast=fast,
            search=search,
            anytime=anytime,
            admissible=admissible,
            metric=metric,
            only=only,
            alike=alike,
        )
        self._opened: Engine | None = self._settings.open()
        # Refuses a heuristic that does not suit the size and goal now, not at the first board.
        self._opened.heuristic_name()

    @property
    def size(self) -> tuple[int, int]:
        """Rows and columns."""
        return self._settings.size

    @property
    def goal(self) -> list[int]:
        """The goal's tile on each cell, row by row."""
        return self._engine.goal_tiles()

    @property
    def metric(self) -> Metric:
        """How its lengths are counted."""
        return self._engine.metric_name()

    @property
    def only(self) -> str | None:
        """The tiles that must reach their homes, or None for all."""
        return self._settings.only

    @property
    def alike(self) -> str | None:
        """The classes of tiles that look alike, if there are any."""
        return self._settings.alike

    @property
    def heuristic(self) -> str:
        """The heuristic's name, with "auto" resolved."""
        return self._engine.heuristic_name()

    def solve(
        self,
        board: BoardLike,
        *,
        notation: Notation = "blank",
        best_moves: bool = False,
        max_solutions: int | None = None,
        progress: Progress = False,
    ) -> Solution:
        """Solve one board, on every core if it is hard. A limit is a status, and does not raise.

        Args:
            board: Its tiles, flat or in rows, or text such as "1 2 3/4 0 5".
            notation: "blank" or "tile" for the way that either goes, or "numbers" for the tiles.
            best_moves: Also find every first move of a shortest solution.
            max_solutions: Also list the shortest solutions, at most so many.
            progress: As for `distances`.
        """
        if not progress and max_solutions is None and notation in NOTATIONS:
            size = self._settings.size
            job = (bytes_of(board, size), 0, None)
            return solution_of(self._engine.solve(job, notation, bool(best_moves), None)[0], size)
        return self.solve_batch(
            np.array([tiles_of(board, self.size)]),
            notation=notation,
            best_moves=best_moves,
            max_solutions=max_solutions,
            progress=progress,
        )[0]

    def solve_batch(
        self,
        boards: BoardsLike,
        *,
        notation: Notation = "blank",
        best_moves: bool = False,
        max_solutions: int | None = None,
        progress: Progress = False,
    ) -> list[Solution]:
        """`solve` for each of `boards`, which are as for `distances`, in parallel."""
        choice("notation", notation, *get_args(Notation))
        cap = None if max_solutions is None else whole("max_solutions", max_solutions, 1)
        batch, solutions = self._batch(boards), list[Solution]()

        def work(span: slice, tick: Tick | None) -> None:
            tiles = batch.tiles(span)
            records = self._engine.solve((tiles, span.start, tick), notation, bool(best_moves), cap)
            solutions.extend(solution_of(record, self.size) for record in records)

        each_piece(len(batch), self.size, progress, work)
        return solutions

    def distances(
        self, boards: BoardsLike, *, on_limit: OnLimit = "raise", progress: Progress = False
    ) -> NDArray[np.int32]:
        """The length of a shortest solution of each board, or -1 if it is unsolvable.

        Like every batch, it checks all rows first, releases the GIL, uses the solver's threads and
        stops on Ctrl-C. If no board can reach a goal that you have stated, it logs a warning.

        Args:
            boards: An array of shape (n, cells) or (n, rows, columns) and of any integer type, or
                a list of boards as for `solve`.
            on_limit: "mark" gives -2 for a board that meets a limit.
            progress: True draws a bar on standard error. A function is called as
                `progress(done, total)` on the calling thread, and stops the batch if it raises.

        Raises:
            InputError: A row is not a board. It is a ValueError, and names the row and the cause.
                Or no goal was given, and the first boards, four or more, can reach only another.
            LimitError: A board met a limit, and `on_limit` is "raise".
            TablesError: A table is damaged, or is missing and was not built.
        """
        label = partial(self._engine.distances, mark=self._marks("distances", on_limit))
        return self._label(boards, label, np.int32, (), progress)

    @overload
    def best_moves(
        self, boards: BoardsLike, *, on_limit: Literal["raise"] = ..., progress: Progress = ...
    ) -> NDArray[np.bool_]: ...

    @overload
    def best_moves(
        self, boards: BoardsLike, *, on_limit: Literal["mark"], progress: Progress = ...
    ) -> NDArray[np.int8]: ...

    def best_moves(
        self, boards: BoardsLike, *, on_limit: OnLimit = "raise", progress: Progress = False
    ) -> NDArray[Any]:
        """Which of the blank's U, D, L, R begin a shortest solution, as booleans of shape (n, 4).

        The goal and an unsolvable board have none. Booleans cannot hold a mark, so with
        `on_limit="mark"` the array is of int8: 1 and 0, or -2 throughout a row that met a limit.
        The arguments and exceptions are those of `distances`.
        """
        mark = self._marks("best_moves", on_limit)
        label = partial(self._engine.best_moves, mark=mark)
        return self._label(boards, label, np.int8 if mark else np.bool_, (4,), progress)

    def estimate(self, boards: BoardsLike | BoardLike, *, progress: Progress = False) -> Any:
        """The heuristic's value for each board, or -1 if it is unsolvable. It does not search.

        A batch gives an array of int32, and one board an int. A function's value is rounded to a
        whole number. The arguments are those of `distances`.
        """
        if (value := self._engine.quick_estimate(plain(boards))) is not None:
            return value
        if is_one_board(boards, self.size):
            job = (bytes_of(cast(BoardLike, boards), self.size), 0, None)
            return int(np.frombuffer(self._engine.estimate(job), np.int32)[0])
        return self._label(boards, self._engine.estimate, np.int32, (), progress)

    def forecast(
        self, board: BoardLike, bound: int | None = None, *, progress: Progress = False
    ) -> Estimate:
        """Look briefly for a solution, and forecast by sampling each iteration of its proof.

        It is a forecast of the default search, whatever this solver's search and limits.

        Args:
            board: As for `solve`.
            bound: Forecast only the iteration with this bound.
            progress: As for `distances`.
        """
        only = None if bound is None else whole("bound", bound, 0, 1_000_000)
        tiles, found = bytes_of(board, self.size), list[Estimate]()

        def work(_span: slice, tick: Tick | None) -> None:
            found.extend(map(estimate_of, self._engine.forecast((tiles, 0, tick), only)))

        each_piece(1, self.size, progress, work)
        return found[0]

    def grade(
        self,
        boards: BoardsLike,
        solutions: SolutionsLike,
        *,
        notation: Notation = "blank",
        on_limit: OnLimit = "raise",
        on_error: Literal["raise", "mark"] = "raise",
        progress: Progress = False,
    ) -> list[Grade]:
        """Judge one solution for each board: is it legal and complete, and which moves are wasted?

        Args:
            boards: As for `distances`.
            solutions: Each is a string ("RRD", "R2D", or tile numbers as in "4 5 8") or an array
                of moves: 0 U, 1 D, 2 L, 3 R. An array may be padded at its end with -1. A string
                may be a longer text that marks its answer, as "Answer:" or a code fence does.
            notation: Whose way the moves give, "blank" or "tile". With "numbers", an array holds
                the tiles that slide.
            on_limit: "mark" gives a grade whose `wasted` is None where a limit was met. Without a
                limit, a board of over 25 cells gets 20 million nodes, and is always marked so.
            on_error: "mark" gives the status "invalid" to a solution that cannot be read.
            progress: As for `distances`.
        """
        choice("notation", notation, *get_args(Notation))
        mark, batch = self._marks("grade", on_limit), self._batch(boards)
        (texts, faults), grades = texts_of(solutions, len(batch), notation), list[Grade]()
        faults.update(unreadable_solutions(texts))
        if choice("on_error", on_error, "raise", "mark") == "raise":
            raise_first(faults, '; on_error="mark" gives it the status "invalid"')

        def work(span: slice, tick: Tick | None) -> None:
            rows = range(span.start, span.stop)
            given = [None if row in faults else texts[row] for row in rows]
            records = self._engine.grade(
                (batch.tiles(span), span.start, tick), given, notation, mark
            )
            for row, record in zip(rows, records, strict=True):
                grades.append(Grade(**{**record, "message": faults.get(row, record["message"])}))

        each_piece(len(batch), self.size, progress, work)
        return grades

    def __repr__(self) -> str:
        values = [(field, getattr(self._settings, field.name)) for field in fields(Settings)]
        given = [f"{it.name}={value!r}" for it, value in values if it.repr and value != it.default]
        if callable(self._settings.heuristic) and self._settings.admissible:
            given.append("admissible=True")
        return f"{type(self).__name__}({', '.join(given)})"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_settings": dict(vars(self._copied())), "_opened": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _settings=Settings(**state["_settings"]))

    def _copied(self) -> Settings:
        """The settings for another engine, which would not know what this one has found out."""
        is_wrong = self._opened is not None and self._opened.has_overestimated()
        return replace(self._settings, admissible=False) if is_wrong else self._settings

    def _batch(self, boards: BoardsLike) -> Batch:
        batch = Batch(boards, self.size)
        if self._settings.is_goal_assumed:
            self._engine.check_assumed_goal(
                batch.tiles(next(spans(len(batch), self.size), slice(0)))
            )
        return batch

    @property
    def _engine(self) -> Engine:
        # A fork copies no thread but its caller, and leaves the others' locks as they were.
        if self._opened is None or self._opened.pid != os.getpid():
            self._settings = self._copied()
            # A function need not be hashable, and has no tables to keep open.
            is_named = isinstance(self._settings.heuristic, str)
            self._opened = (
                _reopen(self._settings, os.getpid()) if is_named else self._settings.open()
            )
        return self._opened

    def _marks(self, method: str, on_limit: str) -> bool:
        """Whether to mark limits, in a method whose answers must be exact."""
        if search := self._engine.inexact_search():
            raise SettingsError(f"{method} needs an optimal search, not {search}")
        if not self._settings.admissible:
            raise SettingsError(f"{method} needs an admissible heuristic: declare admissible=True")
        return choice("on_limit", on_limit, *get_args(OnLimit)) == "mark"

    def _label(
        self,
        boards: BoardsLike,
        label: Callable[[tuple[bytes, int, Tick | None]], bytes],
        dtype: type[np.generic],
        shape: tuple[int, ...],
        progress: Progress,
    ) -> NDArray[Any]:
        batch = self._batch(boards)
        labels = np.empty((len(batch), *shape), dtype)

        def work(span: slice, tick: Tick | None) -> None:
            piece = label((batch.tiles(span), span.start, tick))
            labels[span] = np.frombuffer(piece, dtype).reshape(-1, *shape)

        each_piece(len(batch), self.size, progress, work)
        if len(batch) > 1 and shape and not labels.any():
            # A solved board has no best move either, so only the estimates can tell.
            self.estimate(boards)
        elif len(batch) > 1 and (labels == -1).all():
            self._warn_of_wrong_goal(batch)
        return labels

    def _warn_of_wrong_goal(self, batch: Batch) -> None:
        """For a batch in which every label is that of an unsolvable board."""
        first = self.solve(np.frombuffer(batch.tiles(slice(1)), np.uint32))
        if first.status == "unsolvable":
            logging.getLogger("tilepdb").warning(
                "no moves take any board of the batch to the goal; in row 0, %s", first.message
            )
