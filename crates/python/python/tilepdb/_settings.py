"""A solver's settings as plain values, which are all that a pickle of it holds.

What can be checked without knowing the puzzle is checked here, and the rest by the engine.
"""

import math
import numbers
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from . import _native
from ._boards import BoardLike, Size, encodable, tiles_of
from ._errors import InputError, SettingsError
from ._heuristic import Adapter, HeuristicFunction

SizeLike: TypeAlias = tuple[int, int] | str
PathLike: TypeAlias = str | os.PathLike[str]


class AssumedGoal(str):
    """The default of the argument `goal`. It equals "last", but nobody has stated it."""


ASSUMED = AssumedGoal("last")


@dataclass(frozen=True)
class Settings:
    """Later releases read this one's pickles, so a new field needs a default."""

    size: Size
    goal: str | tuple[int, ...]
    heuristic: str | HeuristicFunction = "auto"
    tables: str | None = None
    threads: int | None = None
    time_limit: float | None = None
    node_limit: int | None = None
    memory_limit: int | None = None
    build_missing: bool = True
    algorithm: str = "ida"
    textbook: bool = False
    weight: float | None = None
    fast: bool = False
    search: str | None = None
    anytime: bool = False
    admissible: bool = True
    metric: str = "single-tile"
    is_goal_assumed: bool = field(default=False, repr=False)
    only: str | None = None
    alike: str | None = None

    def open(self) -> _native.Engine:
        if not isinstance(self.heuristic, str):
            cells = self.size[0] * self.size[1]
            return _native.Engine(self, Adapter(self.heuristic, cells, self.admissible))
        if not self.admissible:
            raise SettingsError(
                "admissible=False is for a function: no named heuristic overestimates"
            )
        return _native.Engine(self, self.heuristic)


def checked(size: SizeLike, goal: BoardLike, **given: Any) -> Settings:
    """Settings from a caller's arguments, of which None stands for the default."""
    checks: dict[str, Callable[[str, Any], object]] = {
        "heuristic": lambda name, value: value if callable(value) else _text(name, value),
        "tables": _folder,
        "threads": _count,
        "time_limit": _amount,
        "node_limit": _count,
        "memory_limit": _count,
        "build_missing": _flag,
        "algorithm": _text,
        "textbook": _flag,
        "weight": _amount,
        "fast": _flag,
        "search": _text,
        "anytime": _flag,
        "admissible": _flag,
        "metric": _text,
        "only": _tiles,
        "alike": _classes,
    }
    rest: dict[str, Any] = {
        name: checks[name](name, value) for name, value in given.items() if value is not None
    }
    sides = size_of(size)
    rest.setdefault("admissible", not callable(rest.get("heuristic")))
    return Settings(sides, _goal(goal, sides), is_goal_assumed=goal is ASSUMED, **rest)


def size_of(size: SizeLike) -> Size:
    if isinstance(size, str):
        return _native.parse_size(size)
    try:
        rows, columns = size
    except (TypeError, ValueError):
        raise SettingsError(f'size must be (rows, columns) or "RxC", not {size!r}') from None
    return _native.check_size((whole("rows", rows, 1, 1000), whole("columns", columns, 1, 1000)))


def whole(name: str, value: Any, least: int = 0, most: int = 2**64 - 1) -> int:
    """An integer in a range. A float such as 1e9 will do."""
    _require_number(name, value)
    if not least <= value <= most or value != int(value):
        bounds = f"from {least}" if value < least and most >= 2**32 else f"from {least} to {most}"
        raise SettingsError(f"{name} must be a whole number {bounds}, not {value!r}")
    return int(value)


def choice(name: str, value: str, *allowed: str) -> str:
    if value not in allowed:
        raise SettingsError(f"{name} must be {' or '.join(map(repr, allowed))}, not {value!r}")
    return value


def _goal(goal: BoardLike | None, size: Size) -> str | tuple[int, ...]:
    if goal is None:
        raise SettingsError(
            'the goal is None, and is never guessed: give "last", "first", "snail" or a board'
        )
    try:
        return str(goal) if isinstance(goal, str) else tuple(tiles_of(goal, size))
    except InputError as error:
        raise SettingsError(f"goal: {error}") from None


def _require_number(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")


def _count(name: str, value: Any) -> int:
    return whole(name, value, 1)


def _amount(name: str, value: Any) -> float:
    _require_number(name, value)
    if math.isnan(value) or value <= 0:
        raise SettingsError(f"{name} must be above 0, not {value!r}")
    return float(value)


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {value!r}")
    return value


def _tiles(name: str, value: Any) -> str:
    if isinstance(value, str):
        return encodable(value)
    if not isinstance(value, Iterable):
        raise TypeError(f"{name} needs a string or a list of tiles in place of {value!r}")
    return ",".join(str(whole(f"a tile of {name}", tile)) for tile in value)


def _classes(name: str, value: Any) -> str:
    if isinstance(value, str) or not isinstance(value, Iterable):
        return _tiles(name, value)
    return "/".join(_tiles(name, tiles) for tiles in value)


def _flag(name: str, value: Any) -> bool:
    if value not in (True, False):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def _folder(name: str, value: Any) -> str:
    path = os.fsdecode(value)
    if not path:
        raise SettingsError(f"{name} is empty: name a folder, or give None for the default")
    # Tables are opened later, perhaps by a process with another working directory.
    return os.path.abspath(os.path.expanduser(path))
