"""The package's exceptions. Each survives pickling, so it can come back from a worker process."""

import re


def in_keywords(message: str) -> str:
    """Rewrite the advice in a message from the command line's flags to this package's keywords."""
    message = re.sub(r"--goal (first|last|snail)\b", r'goal="\1"', message)
    message = re.sub(r"--moves (blank|tile|numbers)\b", r'notation="\1"', message)
    message = re.sub(r"--size (\d+x\d+)\b", r'size="\1"', message)
    return re.sub(r"--(goal|size|tables)\b", r"the argument \1", message)


class Error(Exception):
    """The base of this package's exceptions.

    Attributes:
        row: The index in the batch of the board at fault, or None.
    """

    __module__ = "tilepdb"

    def __init__(self, cause: str, row: int | None = None) -> None:
        # A command to paste into a shell keeps its flags.
        self._cause = cause if "pdb-build " in cause else in_keywords(cause)
        self.row = row
        super().__init__(self._cause if row is None else f"row {row}: {self._cause}")


class InputError(Error, ValueError):
    """A board, a solution or an instance file is not valid."""

    __module__ = "tilepdb"


class SettingsError(Error, ValueError):
    """A setting is not valid, contradicts another, or does not suit the size and goal."""

    __module__ = "tilepdb"


class LimitError(Error):
    """A board of a batch met a limit, and `on_limit` was not "mark"."""

    __module__ = "tilepdb"


class TablesError(Error):
    """A table is missing or damaged, or could not be built. The message says what to run."""

    __module__ = "tilepdb"
