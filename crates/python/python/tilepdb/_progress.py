"""The walk through the pieces of a batch, with its progress shown or reported."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeAlias

from ._boards import Size, spans

Progress: TypeAlias = bool | Callable[[int, int], object] | None
# Takes the number of boards done, and words on any build or long search under way.
Tick: TypeAlias = Callable[[int, str], None]


def each_piece(
    count: int, size: Size, progress: Progress, work: Callable[[slice, Tick | None], None]
) -> None:
    """Call `work` with the rows of each piece, and with a tick that counts within that piece."""
    if not progress:
        for span in spans(count, size):
            work(span, None)
        return
    with _display(progress, count) as show:

        def tick(start: int, done: int, words: str) -> None:
            show(start + done, words)

        show(0, "")
        for span in spans(count, size):
            work(span, partial(tick, span.start))
            show(span.stop, "")


@contextmanager
def _display(progress: Progress, total: int) -> Iterator[Tick]:
    if callable(progress):

        def report(done: int, _words: str) -> None:
            progress(done, total)

        yield report
        return
    if progress is not True:
        raise TypeError(f"progress must be True, False or a function, not {progress!r}")
    from tqdm import tqdm

    # With miniters=0 the clock and the words move on even while no board ends.
    with tqdm(total=total, unit=" boards", miniters=0) as bar:

        def draw(done: int, words: str) -> None:
            bar.set_postfix_str(words, refresh=False)
            bar.update(done - bar.n)

        yield draw
