from collections.abc import Callable
from typing import Any, Self, TypeAlias, TypedDict, final, type_check_only

from ._compare import Request
from ._heuristic import Adapter
from ._records import Metric
from ._settings import Settings

__all__ = [
    "VERSION",
    "Engine",
    "Random",
    "apply_moves",
    "check_boards",
    "check_size",
    "compare",
    "neighbours",
    "parse_board",
    "parse_size",
    "pdb_build",
    "pdb_solve",
    "plain_tiles",
    "read_instances",
    "unreadable_solutions",
]

_Size: TypeAlias = tuple[int, int]
_Tick: TypeAlias = Callable[[int, str], None] | None

# The tiles of some boards, the row of the first, and what to call as they are finished.
_Job: TypeAlias = tuple[bytes, int, _Tick]

VERSION: str

@type_check_only
class _Contents(TypedDict):
    size: _Size | None
    goal: str | None
    metric: Metric
    tiles: bytearray
    lines: bytearray
    expected: bytearray
    ids: str
    id_ends: bytearray
    notes: list[str]

@final
class Engine:
    def __new__(cls, settings: Settings, heuristic: str | Adapter) -> Self: ...
    @property
    def pid(self) -> int: ...
    def goal_tiles(self) -> list[int]: ...
    def metric_name(self) -> Metric: ...
    def heuristic_name(self) -> str: ...
    def inexact_search(self) -> str | None: ...
    def has_overestimated(self) -> bool: ...
    def check_assumed_goal(self, tiles: bytes) -> None: ...
    def forecast(self, job: _Job, bound: int | None) -> list[dict[str, Any]]: ...
    def solve(
        self, job: _Job, notation: str, best_moves: bool, max_solutions: int | None
    ) -> list[dict[str, Any]]: ...
    def distances(self, job: _Job, mark: bool) -> bytes: ...
    def best_moves(self, job: _Job, mark: bool) -> bytes: ...
    def estimate(self, job: _Job) -> bytes: ...
    def quick_estimate(self, board: object) -> int | None: ...
    def grade(
        self, job: _Job, solutions: list[str | None], notation: str, mark: bool
    ) -> list[dict[str, Any]]: ...

@final
class Random:
    def __new__(
        cls,
        engine: Engine,
        request: tuple[int, int],
        sampling: tuple[int | None, tuple[int, int] | None, bool],
        excluded: bytes | None,
    ) -> Self: ...
    @staticmethod
    def fresh_seed() -> int: ...
    def draw(self, count: int, distances: list[int], tick: _Tick) -> bytes: ...

def check_boards(tiles: bytes, start: int, size: _Size) -> None: ...
def check_size(size: _Size) -> _Size: ...
def unreadable_solutions(solutions: list[str]) -> list[tuple[int, str]]: ...
def apply_moves(
    tiles: bytes, start: int, size: _Size, moves: list[str], notation: str
) -> bytes: ...
def neighbours(tiles: bytes, start: int, size: _Size) -> tuple[bytes, bytes]: ...
def plain_tiles(board: object, size: _Size) -> bytes | None: ...
def compare(
    engines: list[Engine],
    tiles: bytes,
    expected: list[int],
    request: Request,
    tick: _Tick,
) -> tuple[list[dict[str, Any]], str | None]: ...
def parse_board(text: str, size: _Size) -> list[int]: ...
def parse_size(text: str) -> _Size: ...
def read_instances(
    read: Callable[[int], bytes], name: str, size: _Size | None, positions: bool, pairs: bool
) -> _Contents: ...
def pdb_build(args: list[str]) -> int: ...
def pdb_solve(args: list[str]) -> int: ...
